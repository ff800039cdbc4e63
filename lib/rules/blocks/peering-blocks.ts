import { stopsOf } from '../../analysis/flows/stops';
import { groupBy } from '../../base/collections';
import { listOf } from '../../base/wording';
import { consequences } from '../consequences';
import { ec2 } from '../ec2-commands';
import { forOwnerOf, vpcOf } from '../owners';
import { Rule } from '../rule';

export const peeringBlocks: Rule = {
  id: 'peering-blocks',
  severities: ['error', 'warning'],
  summary:
    "A flow is routed to a VPC peering connection that is not active, or is not between the two VPCs' own addresses.",
  *check({ flows, vpc }) {
    for (const [id, stops] of groupBy(stopsOf(flows, 'peering'), ({ hop }) => hop.resource)) {
      const { isActive, sides } = stops[0].block.peering;
      const fault = { ...consequences(stops), detail: `${stops[0].hop.detail()}.` };
      const tables = listOf(stops.map(({ block }) => block.table.id));
      yield isActive
        ? forOwnerOf(vpcOf(stops[0], vpc), vpc, {
            ...fault,
            fix: `A peering leads to no gateway of the other VPC. Route this in ${tables} to a NAT gateway or a transit gateway, or add endpoints for what is called.`,
          })
        : forOwnerOf({ id, ownerId: sides.at(-1)?.ownerId }, vpc, {
            ...fault,
            fix: 'Accept it or, if it has expired, request it again:',
            commands: [ec2(vpc, 'accept-vpc-peering-connection', '--vpc-peering-connection-id', id)],
          });
    }
  },
};
