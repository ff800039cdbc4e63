import { describePeer } from '../../analysis/reach/security-groups';
import { isWorld, publicPart, toCidrs } from '../../base/addresses';
import { present, unique } from '../../base/collections';
import { contains, cut, merge, subtract } from '../../base/spans';
import { ALL_PORTS, describeTraffic, hasProtocol, Traffic } from '../../base/traffic';
import { isKnown } from '../../base/value';
import { listOf, named } from '../../base/wording';
import { SecurityGroup, SecurityGroupRule } from '../../model/filters';
import { LoadBalancer } from '../../model/load-balancers';
import { Id } from '../../model/part';
import { Cluster } from '../../model/plan';
import { rangesOfPeer, Vpc } from '../../model/vpc';
import { groupRuleCommand } from '../ec2-commands';
import { Rule } from '../rule';

/** Groups that guard the same interfaces, and so add up. */
interface Guard {
  readonly what: string;
  readonly groupIds: readonly Id[];
  readonly ownerId: Id;
  /** What the world may reach. */
  readonly meant: readonly Traffic[];
}

export const openToTheWorld: Rule = {
  id: 'open-to-the-world',
  severities: ['error'],
  summary:
    'A security group of the cluster, its nodes, its endpoints or its load balancer admits the internet, ' +
    'in one range or in pieces, in IPv4 or IPv6; or an SSH key has no source groups. Listeners of an internet-facing load balancer may.',
  *check({ cluster, vpc }) {
    const reported = new Set<SecurityGroupRule>();
    for (const { what, groupIds, ownerId, meant } of guardsOf(cluster, vpc)) {
      const groups = present(groupIds.map((id) => vpc.securityGroups.get(id)));
      const { traffic, rules } = exposure(vpc, groups, meant);
      if (rules.every((rule) => reported.has(rule))) continue;
      rules.forEach((rule) => reported.add(rule));

      const culprits = groups.filter((group) => group.rules.some((rule) => rules.includes(rule)));
      const commands = culprits
        .filter(({ id }) => isKnown(id))
        .flatMap(({ id: groupId, rules: own }) =>
          own
            .filter((rule) => rules.includes(rule) && !rule.plannedBy)
            .map((rule) => groupRuleCommand(vpc, 'revoke', { ...rule, groupId, peer: describePeer(rule.peer) })),
        );
      yield {
        headline: `${listOf(traffic.map(describeTraffic))} of ${what} is open to the world`,
        detail: `${listOf(culprits.map(named))} admits it from ${listOf(rules.map(({ peer }) => describePeer(peer)))}.`,
        fix: `Admit only the ranges that need it, such as ${toCidrs(vpc.ranges)[0] ?? "the VPC's own"}${commands.length > 0 ? ', then remove the wide rule:' : '.'}`,
        commands,
        resources: unique([
          ...culprits.map(({ id }) => id),
          ...present(rules.map(({ plannedBy }) => plannedBy)),
          ownerId,
        ]),
      };
    }
  },
};

function guardsOf(cluster: Cluster, vpc: Vpc): Guard[] {
  const loadBalancers = cluster.loadBalancers.filter(({ servesCluster }) => servesCluster);
  const isPublic = ({ internetFacing }: LoadBalancer) => internetFacing !== false;
  // With no group on the load balancer, its targets can only admit clients by their own addresses.
  const passedThrough = loadBalancers
    .filter((loadBalancer) => isPublic(loadBalancer) && loadBalancer.groupIds.length === 0)
    .flatMap(({ listeners }) => listeners.flatMap(({ targetGroups }) => targetGroups))
    .flatMap(({ traffic, preservesClientAddress }) => (preservesClientAddress === false ? [] : traffic));
  return [
    ...cluster.nodePools.map(({ id, name, groupIds }) => ({
      what: `the nodes of ${name}`,
      groupIds,
      ownerId: id,
      meant: passedThrough,
    })),
    {
      what: 'the control plane',
      groupIds: [...cluster.extraGroupIds, cluster.clusterGroupId],
      ownerId: cluster.id,
      meant: passedThrough,
    },
    ...vpc.endpoints
      .filter(({ planned }) => planned)
      .map(({ id, service, groupIds }) => ({ what: `the ${service} endpoint`, groupIds, ownerId: id, meant: [] })),
    ...loadBalancers.map((loadBalancer) => ({
      what: 'the load balancer',
      groupIds: loadBalancer.groupIds,
      ownerId: loadBalancer.id,
      meant: isPublic(loadBalancer)
        ? loadBalancer.listeners.flatMap(({ traffic }) =>
            traffic.length > 0 ? traffic : { protocol: 'all', ports: ALL_PORTS },
          )
        : [],
    })),
  ];
}

function exposure(vpc: Vpc, groups: readonly SecurityGroup[], meant: readonly Traffic[]) {
  const rangesOf = (rule: SecurityGroupRule) => rangesOfPeer(vpc, rule);
  const fromInternet = groups
    .flatMap(({ rules }) => rules)
    .filter((rule) => rule.direction === 'ingress' && publicPart(rangesOf(rule)).length > 0);
  if (fromInternet.length === 0) return { traffic: [], rules: [] };

  const open = ['tcp', 'udp'].map((protocol) => {
    const portsOf = (all: readonly Traffic[]) =>
      all.filter((traffic) => hasProtocol(traffic, protocol)).map(({ ports }) => ports);
    const candidates = fromInternet.filter(({ traffic }) => hasProtocol(traffic, protocol));
    const pieces = cut(subtract([ALL_PORTS], portsOf(meant)), portsOf(candidates.map(({ traffic }) => traffic)))
      .map((ports) => ({ ports, rules: candidates.filter(({ traffic }) => contains(traffic.ports, ports[0])) }))
      .filter(({ rules }) => isWorld(rules.flatMap(rangesOf)));
    return {
      traffic: merge(pieces.flatMap(({ ports }) => ports)).map((ports) => ({ protocol, ports })),
      rules: pieces.flatMap(({ rules }) => rules),
    };
  });
  const rules = unique(open.flatMap((part) => part.rules));
  // Beside a rule that is the world by itself, an office's range is not at fault.
  const alone = rules.filter((rule) => isWorld(rangesOf(rule)));
  return { traffic: open.flatMap(({ traffic }) => traffic), rules: alone.length > 0 ? alone : rules };
}
