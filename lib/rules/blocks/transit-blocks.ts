import { Stop, stopsOf } from '../../analysis/flows/stops';
import { TransitBlock } from '../../analysis/reach/hop';
import { describeSite } from '../../analysis/reach/site';
import { toCidrs } from '../../base/addresses';
import { groupBy, present, unique, uniqueBy } from '../../base/collections';
import { covers, intersect, merge } from '../../base/spans';
import { isKnown, keyOf } from '../../base/value';
import { listOf } from '../../base/wording';
import { Id } from '../../model/part';
import { Vpc } from '../../model/vpc';
import { consequences } from '../consequences';
import { ec2 } from '../ec2-commands';
import { forOwnerOf, vpcOf } from '../owners';
import { Fault, Rule } from '../rule';

const MAX_ROUTES = 4;

export const transitBlocks: Rule = {
  id: 'transit-blocks',
  severities: ['error', 'warning'],
  summary:
    'A transit gateway drops a flow or its replies: an attachment lacks the Availability Zone or a route table, or a route is missing, a blackhole or a loop.',
  *check({ flows, vpc }) {
    for (const stops of groupBy(stopsOf(flows, 'transit'), ({ hop, block }) =>
      keyOf(hop.resource, block.cause),
    ).values()) {
      const { cause, attachment } = stops[0].block;
      // An attachment's subnets are its VPC's owner's to change, and all else is the gateway's.
      const place =
        cause === 'zone' ? vpcOf(stops[0], vpc) : { id: attachment.gatewayId, ownerId: attachment.gatewayOwnerId };
      yield forOwnerOf(place, vpc, {
        ...consequences(stops),
        detail: unique(stops.map(({ hop }) => `${hop.detail()}.`))
          .slice(0, 3)
          .join(' '),
        ...(cause === 'zone' ? addZones(vpc, stops) : mendTable(vpc, stops)),
      });
    }
  },
};

type Repair = Pick<Fault, 'fix' | 'commands'>;

function addZones(vpc: Vpc, stops: readonly Stop<TransitBlock>[]): Repair {
  const { id } = stops[0].block.attachment;
  const subnets = uniqueBy(present(stops.map(({ block }) => block.subnet)), ({ zone }) => zone);
  const ids = subnets.map((subnet) => subnet.id);
  return {
    fix: `Give ${id} a subnet in ${listOf(present(subnets.map(({ zone }) => zone)))}${ids.every(isKnown) ? ', best a small one of its own. For example:' : '.'}`,
    commands: ids.every(isKnown)
      ? [
          ec2(
            vpc,
            'modify-transit-gateway-vpc-attachment',
            '--transit-gateway-attachment-id',
            id,
            '--add-subnet-ids',
            ...ids,
          ),
        ]
      : [],
  };
}

function mendTable(vpc: Vpc, stops: readonly Stop<TransitBlock>[]): Repair {
  const [{ block, hop }] = stops;
  const { cause, attachment, wanted, isReply } = block;
  const by = (id: Id) => ['--transit-gateway-attachment-id', id];
  const table = (id: Id) => ['--transit-gateway-route-table-id', id];
  // A command with a blank in it is part of the fix's text, since it cannot be run as it stands.
  if (cause === 'unassociated') {
    const associate = ec2(vpc, 'associate-transit-gateway-route-table', ...table('TABLE-ID'), ...by(attachment.id));
    return { fix: `Associate ${attachment.id} with a route table:\n${associate}` };
  }
  if (cause === 'loop')
    return {
      fix: `Give ${hop.resource}, or a route table on the way, a route that leads on to ${describeSite(block.peer)}.`,
    };

  const sent = merge(stops.flatMap((stop) => stop.block.peer.ranges));
  const cidrs =
    cause === 'blackhole'
      ? toCidrs(present(stops.map((stop) => stop.block.route?.range)))
      : block.peer.service
        ? ['0.0.0.0/0']
        : toCidrs(
            isReply && covers(vpc.ranges, sent)
              ? vpc.ranges.filter((range) => intersect([range], sent).length > 0)
              : sent,
          );
  const action = `${cause === 'blackhole' ? 'replace' : 'create'}-transit-gateway-route`;
  const commands = cidrs
    .slice(0, MAX_ROUTES)
    .map((cidr) =>
      ec2(vpc, action, ...table(hop.resource), '--destination-cidr-block', cidr, ...by(wanted?.id ?? 'ATTACHMENT-ID')),
    );
  const fix = `Route ${listOf(cidrs)} in ${hop.resource} to ${wanted?.id ?? 'the attachment that leads there'}:`;
  return wanted ? { fix, commands } : { fix: [fix, ...commands].join('\n') };
}
