import { parseRange } from '../../../base/addresses';
import { present, unique } from '../../../base/collections';
import { Fields } from '../../../base/fields';
import { Text, textsIn } from '../../../base/text';
import { ALL_TRAFFIC, Traffic, trafficOf } from '../../../base/traffic';
import { derive, isKnown, isRecord, Unknown, Value } from '../../../base/value';
import { ALL_EGRESS, DEFAULT_GROUP, Direction, Peer, SecurityGroup, SecurityGroupRule } from '../../../model/filters';
import { Owner } from '../../../model/ownership';
import { Id, Part, referencesIn } from '../../../model/part';
import { Vpc } from '../../../model/vpc';
import { adoptDeployedGroups, clusterGroup } from '../../eks/security-groups';
import { ClusterSource } from '../cluster-source';
import { Deployment } from '../deployment';
import { sshGroupOf } from '../node-pools';
import { Resource, tagsOf } from '../resource';

const NAMES_GROUPS =
  /^AWS::(EC2::(SecurityGroup|LaunchTemplate|VPCEndpoint)|EKS::Cluster|AutoScaling::Launch|ElasticLoadBalancingV2::LoadBalancer|EFS::MountTarget)/;

/** Adds the deployment's groups and rules, and those that EKS creates. */
export function addPlannedGroups(vpc: Vpc, cluster: ClusterSource, owner: Owner): void {
  const { deployment, clusterGroupId } = cluster;
  const planned = deployment.ofType('AWS::EC2::SecurityGroup');
  adoptDeployedGroups(vpc, owner, clusterGroupId, planned);
  vpc.securityGroups.set(clusterGroupId, clusterGroup(cluster.resource, clusterGroupId));

  for (const { id, origin, properties } of planned) {
    const inline = (direction: Direction, key: string) =>
      properties.list(key).map((rule) => toRule(direction, rule, id));
    const rules = [...inline('ingress', 'SecurityGroupIngress'), ...inline('egress', 'SecurityGroupEgress')];
    vpc.securityGroups.set(id, { id, origin, state: 'planned', rules, tags: tagsOf(properties) });
  }
  for (const [direction, type] of [
    ['ingress', 'AWS::EC2::SecurityGroupIngress'],
    ['egress', 'AWS::EC2::SecurityGroupEgress'],
  ] as const) {
    for (const { id, origin, properties, doubt } of deployment.ofType(type)) {
      const rule = toRule(direction, properties, id);
      const { rules } = groupNamed(vpc, { id: properties.text('GroupId') ?? '', origin });
      rules.push({ ...rule, peer: doubt ?? rule.peer });
    }
  }
  for (const group of present(deployment.ofType('AWS::EKS::Nodegroup').map(sshGroupOf))) {
    vpc.securityGroups.set(group.id, group);
  }
  addDefaultGroup(vpc, deployment);
  markAliases(vpc, deployment);
  // CloudFormation leaves EC2's default rule in place until the template gives an egress rule. Terraform removes it.
  for (const { rules } of planned.filter(({ stack }) => !stack.terraform).map((group) => groupNamed(vpc, group))) {
    const doubts = rules
      .filter(({ direction }) => direction === 'egress')
      .map((rule) => deployment.get(rule.plannedBy)?.doubt);
    if (doubts.every(Boolean)) rules.push(...ALL_EGRESS.map((rule) => ({ ...rule, peer: doubts[0] ?? rule.peer })));
  }
}

/** A new VPC's default group admits only its members. A custom resource that is given its id may change that. */
function addDefaultGroup(vpc: Vpc, deployment: Deployment): void {
  const id = deployment.get(vpc.id)?.id.attribute('DefaultSecurityGroup');
  const mayChangeIt = ({ type, properties }: Resource) =>
    /^Custom::|::CustomResource$/.test(type) && textsIn(properties.value).some((text) => text === id);
  if (!id || deployment.gaps.size > 0 || deployment.resources.some(mayChangeIt)) return;
  if (vpc.securityGroups.get(id)?.state === 'planned') return;
  const fromMembers: SecurityGroupRule = { direction: 'ingress', traffic: ALL_TRAFFIC, peer: { kind: 'group', id } };
  const added = vpc.securityGroups.get(id)?.rules ?? [];
  vpc.securityGroups.set(id, {
    id,
    origin: vpc.origin,
    name: 'default',
    state: 'planned',
    rules: [fromMembers, ...ALL_EGRESS, ...added],
    aliases: [DEFAULT_GROUP],
    tags: {},
  });
}

/** A group that is given as a parameter may be one that another stack creates, or that the snapshot holds. */
function markAliases(vpc: Vpc, deployment: Deployment): void {
  const users = deployment.resources.filter(({ type }) => NAMES_GROUPS.test(type));
  const uses = users.flatMap((user) =>
    groupIdsIn(user.properties.value)
      .filter((id) => !isKnown(id) && referencesIn(id).length === 0)
      .map((id) => ({ user, id })),
  );
  if (uses.length === 0) return;
  for (const group of vpc.securityGroups.values())
    group.aliases = unique([
      ...(group.aliases ?? []),
      ...uses.filter(({ user, id }) => id !== group.id && deployment.mayMean(user, id, group.id)).map(({ id }) => id),
    ]);
}

function groupIdsIn(value: unknown): Text[] {
  if (Array.isArray(value)) return value.flatMap(groupIdsIn);
  if (!isRecord(value)) return [];
  return Object.keys(value).flatMap((key) =>
    /(^Group|SecurityGroup)(Id|Ids|s)$/.test(key) ? textsIn(value[key]) : groupIdsIn(value[key]),
  );
}

function groupNamed(vpc: Vpc, { id, origin }: Part): SecurityGroup {
  const group = vpc.securityGroups.get(id) ?? { id, origin, state: 'partial', rules: [], tags: {} };
  vpc.securityGroups.set(id, group);
  return group;
}

export function toRule(direction: Direction, rule: Fields, plannedBy: Id): SecurityGroupRule {
  const protocol = rule.text('IpProtocol') ?? '-1';
  const [from = -1, to = -1] = [rule.number('FromPort'), rule.number('ToPort')];
  const unsettled = (traffic: Traffic, peer: Unknown) => ({ direction, traffic, peer, plannedBy });
  if (!isKnown(protocol)) return unsettled(ALL_TRAFFIC, protocol);
  if (!isKnown(from)) return unsettled(trafficOf(protocol), from);
  if (!isKnown(to)) return unsettled(trafficOf(protocol), to);
  const peer = toPeer(rule, direction === 'ingress' ? 'Source' : 'Destination');
  return { direction, traffic: trafficOf(protocol, from, to), peer, plannedBy };
}

function toPeer(rule: Fields, side: 'Source' | 'Destination'): Value<Peer> {
  const cidr = rule.text('CidrIp') ?? rule.text('CidrIpv6');
  const range = parseRange(cidr);
  const [groupId, prefixListId] = [rule.text(`${side}SecurityGroupId`), rule.text(`${side}PrefixListId`)];
  if (range) return { kind: 'range', range };
  if (groupId) return { kind: 'group', id: groupId };
  if (prefixListId) return { kind: 'prefix-list', id: prefixListId };
  return derive(cidr, () => new Unknown(`the ${side.toLowerCase()} of a rule`));
}
