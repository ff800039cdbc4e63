import { stopsOf } from '../../analysis/flows/stops';
import { groupBy } from '../../base/collections';
import { listOf, named } from '../../base/wording';
import { METADATA_KEY } from '../../catalog/marks';
import { consequences } from '../consequences';
import { Rule } from '../rule';

export const endpointOutOfReach: Rule = {
  id: 'endpoint-out-of-reach',
  severities: ['error', 'warning'],
  summary:
    'A service is declared external, or works only through an endpoint, and neither an endpoint nor a route to another VPC exists.',
  *check({ cluster, flows }) {
    const all = stopsOf(flows, 'route').filter(({ block }) => block.cause === 'no-endpoint');
    for (const [isExternal, stops] of groupBy(all, ({ flow }) => cluster.externalServices.includes(flow.to.label))) {
      const services = listOf(
        stops.map(({ flow }) => flow.to.label),
        Infinity,
      );
      const tables = listOf(stops.map(({ block }) => named(block.table)));
      yield {
        ...consequences(stops),
        headline: `${stops[0].flow.breaks}: there is no way to ${services}`,
        detail: isExternal
          ? `Another VPC is declared to provide the endpoints, but no route of ${tables} leads out of this one.`
          : `That has no public addresses, this VPC has no endpoint for it, and no route of ${tables} leads to another VPC.`,
        fix: isExternal
          ? {
              library: `Ask for a route to the hub VPC in ${tables}. Or take these out of endpoints.external, and let the stack create them.`,
              cloudformation: `Ask for a route to the hub VPC in ${tables}. Or take these out of Metadata.${METADATA_KEY}.ExternalServices, and add an AWS::EC2::VPCEndpoint for each.`,
            }
          : {
              library: `Add an interface endpoint for ${services}, with private DNS (endpoints.create).`,
              cloudformation: `Add an AWS::EC2::VPCEndpoint for ${services}, with VpcEndpointType Interface and PrivateDnsEnabled true.`,
            },
      };
    }
  },
};
