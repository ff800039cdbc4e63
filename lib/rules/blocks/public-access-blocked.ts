import { stopsOf } from '../../analysis/flows/stops';
import { groupBy, unique } from '../../base/collections';
import { isKnown } from '../../base/value';
import { listOf } from '../../base/wording';
import { consequences } from '../consequences';
import { ec2 } from '../ec2-commands';
import { forOwnerOf, vpcOf } from '../owners';
import { Rule } from '../rule';

export const publicAccessBlocked: Rule = {
  id: 'public-access-blocked',
  severities: ['error', 'warning'],
  summary: 'VPC Block Public Access stops a flow at an internet gateway.',
  *check({ flows, vpc }) {
    for (const [place, stops] of groupBy(stopsOf(flows, 'public-access'), (stop) => vpcOf(stop, vpc))) {
      const exclusions = [...groupBy(stops, ({ block }) => block.subnetId)].map(([subnetId, own]) => ({
        id: subnetId ?? place.id,
        flag: subnetId ? '--subnet-id' : '--vpc-id',
        mode: own.every(({ block }) => block.isEgress) ? 'allow-egress' : 'allow-bidirectional',
      }));
      const existing = exclusions.filter(({ id }) => isKnown(id));
      yield forOwnerOf(place, vpc, {
        ...consequences(stops),
        detail: unique(stops.map(({ hop }) => `${hop.detail()}.`))
          .slice(0, 3)
          .join(' '),
        fix: `Do without the internet gateway, or have ${listOf(exclusions.map(({ id }) => id))} excluded from the block${existing.length > 0 ? ':' : '.'}`,
        commands: existing.map(({ id, flag, mode }) =>
          ec2(place, 'create-vpc-block-public-access-exclusion', flag, id, '--internet-gateway-exclusion-mode', mode),
        ),
      });
    }
  },
};
