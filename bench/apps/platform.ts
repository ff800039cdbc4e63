// What the three apps share: the VPC of examples/vpc.json, and the platform to put in it.

export const ENV = { account: '123456789012', region: 'eu-west-1' };
export const VPC_ID = 'vpc-0a1b2c3d4e5f60718';
export const EDGE_SUBNET = 'subnet-0ed9e000000000001';
export const PRIVATE_SUBNETS = ['subnet-0a000000000000002', 'subnet-0b000000000000003'];
export const CLIENTS = '10.0.0.0/8';
export const NODE_GROUPS = { system: 'm6i.large', general: 'm6i.xlarge' };

/** The interface endpoints that this library adds for the platform. */
export const SERVICES = 'ec2 ecr.api ecr.dkr eks eks-auth elasticloadbalancing lambda oidc-eks sqs ssm sts'.split(' ');

const subnet = (subnetId: string, cidr: string, zone: string) => ({
  subnetId,
  cidr,
  availabilityZone: ENV.region + zone,
  routeTableId: subnetId.replace('subnet', 'rtb'),
});

/** The answer to `Vpc.fromLookup`, as cdk.context.json would hold it. */
export const CACHED_LOOKUP = {
  [`vpc-provider:account=${ENV.account}:filter.vpc-id=${VPC_ID}:region=${ENV.region}:returnAsymmetricSubnets=true`]: {
    vpcId: VPC_ID,
    vpcCidrBlock: '10.40.0.0/21',
    availabilityZones: [],
    subnetGroups: [
      { name: 'Isolated', type: 'Isolated', subnets: [subnet(EDGE_SUBNET, '10.40.0.0/27', 'a')] },
      {
        name: 'Private',
        type: 'Private',
        subnets: [subnet(PRIVATE_SUBNETS[0], '10.40.2.0/23', 'a'), subnet(PRIVATE_SUBNETS[1], '10.40.4.0/23', 'b')],
      },
    ],
  },
};
