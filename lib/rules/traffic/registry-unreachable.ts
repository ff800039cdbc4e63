import { CHART_DOWNLOAD, IMAGE_PULL } from '../../analysis/flows/https';
import { Stop, stopsOf } from '../../analysis/flows/stops';
import { RouteBlock } from '../../analysis/reach/hop';
import { unique } from '../../base/collections';
import { known } from '../../base/value';
import { listOf } from '../../base/wording';
import { ecrRegionOf, hostOf } from '../../catalog/registries';
import { partitionOf } from '../../catalog/services';
import { consequences } from '../consequences';
import { Fix, Rule } from '../rule';

const FIX: Fix = {
  library:
    'Copy them to ECR in this region and set registryMirror; `private-eks images` prints the commands. ' +
    'Your own charts and manifests must name their copies.',
  cloudformation: 'Copy them to ECR in this region, and name the copies in the charts and manifests.',
};

export const registryUnreachable: Rule = {
  id: 'registry-unreachable',
  severities: ['error'],
  summary: 'An image or a chart is in a public registry and no route leads out, or is in the ECR of another partition.',
  *check({ cluster, vpc: { region }, flows }) {
    const stops = stopsOf(flows, 'route').filter(isDownloadWithNoWayOut);
    if (stops.length > 0) {
      yield {
        ...consequences(stops),
        headline: `${stops[0].flow.breaks}: there is no way to ${listOf(stops.map(({ flow }) => flow.to.label))}`,
        detail: `No VPC endpoint serves these registries, and ${listOf(stops.map(({ block }) => block.table.id))} lead nowhere outside the VPC.`,
        fix: FIX,
      };
    }

    const foreign = [...cluster.charts, ...cluster.images].filter(({ repository = '' }) => {
      const own = known(ecrRegionOf(hostOf(repository)));
      return region && own && partitionOf(own) !== partitionOf(region);
    });
    if (foreign.length > 0) {
      yield {
        headline: `Nothing can be pulled from ${listOf(foreign.map(({ repository = '' }) => hostOf(repository)))}`,
        detail: `Credentials of ${region} are not valid in another partition.`,
        fix: FIX,
        resources: unique(foreign.map(({ id }) => id)),
      };
    }
  },
};

export function isDownloadWithNoWayOut({ flow, block, hop }: Stop<RouteBlock>): boolean {
  return (
    !hop.vpc &&
    [CHART_DOWNLOAD.why, IMAGE_PULL.why].includes(flow.why) &&
    flow.to.role === 'internet' &&
    block.cause === 'no-route'
  );
}
