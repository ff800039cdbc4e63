import { memoized, unique } from '../../base/collections';
import { Text } from '../../base/text';
import { Deployment } from './deployment';
import { CLUSTER_TYPES, StackSource } from './resource';

/** The properties by which a resource changes another. */
const TARGETS: readonly (readonly [RegExp, string])[] = [
  [/^AWS::EC2::(VPCEndpoint|VPCGatewayAttachment|VPCCidrBlock|Subnet|RouteTable|NetworkAcl)$/, 'VpcId'],
  [/^AWS::EC2::Route$/, 'RouteTableId'],
  [/^AWS::EC2::NetworkAclEntry$/, 'NetworkAclId'],
  [/^AWS::EC2::(Subnet\w+|NatGateway)$/, 'SubnetId'],
  [/^AWS::EC2::SecurityGroup(In|E)gress$/, 'GroupId'],
  [/^(AWS::EKS::|Custom::AWSCDK-EKS-)/, 'ClusterName'],
  [/^AWS::EFS::MountTarget$/, 'FileSystemId'],
];

/**
 * The part of a deployment that can matter to a stack's clusters. It leaves out other clusters' stacks that change
 * nothing but their own, so that a folder of many is not read once for each.
 */
export function partition(deployment: Deployment): (stack: StackSource) => Deployment {
  const { stacks, linker } = deployment;
  // Links show only as values are resolved.
  for (const { properties } of deployment.resources) void properties;
  const families = new Map(stacks.map((stack) => [stack, [stack]]));
  for (const pair of linker.links) {
    const [small, large] = pair.map((stack) => families.get(stack) ?? []).sort((a, b) => a.length - b.length);
    if (small === large) continue;
    for (const stack of small) families.set(stack, large);
    large.push(...small);
  }

  const open = unique(families.values())
    .filter((family) => !keepsToItself(deployment.partOf(family)))
    .flat();
  const order = new Map(stacks.map((stack, index) => [stack, index]));
  const around = memoized((family: StackSource[]) => {
    const members = unique([...family, ...open]).sort((a, b) => Number(order.get(a)) - Number(order.get(b)));
    return members.length === stacks.length ? deployment : deployment.partOf(members);
  });
  return (stack) => around(families.get(stack) ?? []);
}

function keepsToItself(family: Deployment): boolean {
  const clusterNames = family.ofType(...CLUSTER_TYPES).map(({ properties }) => properties.text('Name'));
  const isOwn = (id: Text | undefined) =>
    id === undefined || family.referredToBy(id) !== undefined || clusterNames.includes(id);
  return (
    clusterNames.length > 0 &&
    family.resources.every(({ type, properties }) =>
      TARGETS.every(([pattern, key]) => !pattern.test(type) || isOwn(properties.text(key))),
    )
  );
}
