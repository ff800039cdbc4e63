import { Stop, stopsOf } from '../../analysis/flows/stops';
import { GroupBlock } from '../../analysis/reach/hop';
import { describeRules } from '../../analysis/reach/security-groups';
import { Site } from '../../analysis/reach/site';
import { toCidrs } from '../../base/addresses';
import { groupBy, unique } from '../../base/collections';
import { Text } from '../../base/text';
import { describeTraffic, includesTraffic, Traffic, widest } from '../../base/traffic';
import { isKnown, keyOf } from '../../base/value';
import { listOf, named } from '../../base/wording';
import { Direction } from '../../model/filters';
import { prefixListOf, Vpc } from '../../model/vpc';
import { consequences } from '../consequences';
import { groupRuleCommand } from '../ec2-commands';
import { forOwnerOf, vpcOf } from '../owners';
import { Rule, Subject } from '../rule';
import { groupRuleResource, proposing } from '../template-resources';
import { poolsWithoutClusterGroup } from '../traffic/cluster-group-dropped';

interface MissingRule {
  readonly direction: Direction;
  readonly traffic: Traffic;
  readonly peer: Text;
}

export const securityGroupBlocks: Rule = {
  id: 'security-group-blocks',
  severities: ['error', 'warning'],
  summary: 'A security group lacks a rule that a flow needs. A warning if the cluster comes up without that flow.',
  *check(subject) {
    for (const [groupId, stops] of groupBy(ownStops(subject), ({ hop }) => hop.resource)) {
      const vpc = vpcOf(stops[0], subject.vpc);
      const group = vpc.securityGroups.get(groupId);
      if (!group) continue;
      const exists = group.state === 'existing';
      const missing = missingRules(vpc, stops, exists);
      const lacks = (direction: Direction) =>
        listOf(missing.filter((rule) => rule.direction === direction).map(({ traffic }) => describeTraffic(traffic)));
      const peers = (direction: Direction) =>
        listOf(
          missing
            .filter((rule) => rule.direction === direction)
            .map(({ peer }) => (peer === groupId ? 'itself' : peer)),
          4,
        );
      const sentences = unique(missing.map(({ direction }) => direction)).map((direction) => {
        const verb = direction === 'ingress' ? 'admits' : 'lets out';
        const allowed = describeRules(group, direction);
        return `${named(group)} ${verb} ${allowed}, ${allowed === 'nothing' ? 'so' : 'but'} not the ${lacks(direction)} that the cluster needs ${direction === 'ingress' ? 'from' : 'to'} ${peers(direction)}.`;
      });
      const inWords = ({ direction, traffic, peer }: MissingRule) =>
        `${describeTraffic(traffic)} ${direction === 'ingress' ? 'in from' : 'out to'} ${peer}`;
      const add = `Add rules to ${groupId} for ${listOf(missing.map(inWords), Infinity)}`;
      const resources = missing.map((rule) => groupRuleResource(groupId, rule));
      yield forOwnerOf(vpc, subject.vpc, {
        ...consequences(stops),
        detail: sentences.join(' '),
        fix: exists ? undefined : { library: `${add}.`, ...proposing(`${add}:`, resources) },
        commands: exists
          ? missing.map((rule) => groupRuleCommand(vpc, 'authorize', { ...rule, groupId, peer: String(rule.peer) }))
          : [],
      });
    }
  },
};

/** Leaves out what stops only because some nodes lack the cluster security group, which has a rule of its own. */
function ownStops(subject: Subject): Stop<GroupBlock>[] {
  const dropped = new Set(poolsWithoutClusterGroup(subject).map(({ groupIds }) => keyOf(groupIds)));
  return stopsOf(subject.flows, 'security-group').flatMap((stop) => {
    const peers = stop.block.peers.filter(({ groupIds }) => !dropped.has(keyOf(groupIds)));
    return peers.length > 0 && !dropped.has(keyOf(stop.block.groupIds))
      ? { ...stop, block: { ...stop.block, peers } }
      : [];
  });
}

/** The rules that required flows lack, then those that only optional flows do, so that a team can grant just the first. */
function missingRules(vpc: Vpc, stops: readonly Stop<GroupBlock>[], exists: boolean): MissingRule[] {
  const rulesFor = (optional: boolean) => {
    const all = stops
      .filter(({ flow }) => flow.optional === optional)
      .flatMap(({ block }) =>
        block.peers.flatMap((site) => peersFor(vpc, site, exists)).map((peer) => ({ ...block, peer })),
      );
    return [...groupBy(all, ({ direction, peer }) => keyOf(direction, peer)).values()].flatMap((alike) =>
      widest(alike.map(({ traffic }) => traffic)).map((traffic) => ({
        direction: alike[0].direction,
        peer: alike[0].peer,
        traffic,
      })),
    );
  };
  const required = rulesFor(false);
  const isGranted = (rule: MissingRule) =>
    required.some(
      ({ direction, peer, traffic }) =>
        direction === rule.direction && peer === rule.peer && includesTraffic(traffic, rule.traffic),
    );
  return [...required, ...rulesFor(true).filter((rule) => !isGranted(rule))];
}

/** An existing group cannot name a group that is yet to be created, so it names that group's subnets. */
function peersFor(vpc: Vpc, site: Site, exists: boolean): Text[] {
  const groupId = site.groupIds.find((id) => isKnown(id) || !exists);
  const prefixListId = site.service && prefixListOf(vpc, site.service)?.id;
  const peer = groupId ?? prefixListId;
  if (peer) return [peer];
  return site.somewhere && !site.inside ? ['0.0.0.0/0'] : toCidrs(site.ranges);
}
