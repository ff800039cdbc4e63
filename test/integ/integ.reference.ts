// Deploys the reference network and a cluster in it. It needs an AWS account: see CONTRIBUTING.md.
import { ExpectedResult, IntegTest } from '@aws-cdk/integ-tests-alpha';
import { App, Duration, RemovalPolicies, Stack } from 'aws-cdk-lib';
import * as ec2 from 'aws-cdk-lib/aws-ec2';
import * as eks from 'aws-cdk-lib/aws-eks-v2';
import * as iam from 'aws-cdk-lib/aws-iam';
import * as lambda from 'aws-cdk-lib/aws-lambda';
import { ExistingNetwork, ListenerTarget, PrivateCluster } from '../../lib';

const VPC_RANGE = '10.40.0.0/21';
const FIXED_ADDRESS = '10.40.4.10';
// kube-proxy answers here once it has synced with the API, so no image has to come from outside.
const KUBE_PROXY_HEALTH_PORT = 10256;

/** One /27 behind a VPN gateway, two /23s behind a private NAT gateway, and no internet gateway. */
function referenceNetwork(stack: Stack) {
  const subnetType = ec2.SubnetType.PRIVATE_ISOLATED;
  const vpc = new ec2.Vpc(stack, 'Vpc', {
    ipAddresses: ec2.IpAddresses.cidr(VPC_RANGE),
    maxAzs: 2,
    restrictDefaultSecurityGroup: false,
    subnetConfiguration: [
      { name: 'private', cidrMask: 23, subnetType },
      { name: 'edge', cidrMask: 27, subnetType },
    ],
  });
  const [edge] = vpc.selectSubnets({ subnetGroupName: 'edge' }).subnets;
  const { subnets } = vpc.selectSubnets({ subnetGroupName: 'private' });
  const defaultRoute = ({ routeTable }: ec2.ISubnet, id: string, target: Partial<ec2.CfnRouteProps>) =>
    new ec2.CfnRoute(stack, id, {
      routeTableId: routeTable.routeTableId,
      destinationCidrBlock: '0.0.0.0/0',
      ...target,
    });

  const vpn = new ec2.CfnVPNGateway(stack, 'Vpn', { type: 'ipsec.1' });
  const attachment = new ec2.CfnVPCGatewayAttachment(stack, 'VpnAttachment', {
    vpcId: vpc.vpcId,
    vpnGatewayId: vpn.ref,
  });
  defaultRoute(edge, 'ToVpn', { gatewayId: vpn.ref }).node.addDependency(attachment);
  // Left to choose, it might take the load balancer's address.
  const nat = new ec2.CfnNatGateway(stack, 'Nat', {
    subnetId: edge.subnetId,
    connectivityType: 'private',
    privateIpAddress: '10.40.4.5',
  });
  subnets.forEach((subnet, index) => defaultRoute(subnet, `ToNat${index}`, { natGatewayId: nat.ref }));
  return { vpc, edge, subnets };
}

const app = new App();
const { vpc, edge, subnets } = referenceNetwork(new Stack(app, 'integ-network'));
const stack = new Stack(app, 'integ-cluster');

const network = new ExistingNetwork(stack, 'Network', {
  vpc,
  privateSubnetIds: subnets.map(({ subnetId }) => subnetId),
  publicSubnetIds: [edge.subnetId],
});
const cluster = new PrivateCluster(stack, 'Cluster', {
  network,
  version: eks.KubernetesVersion.V1_36,
  admins: [new iam.Role(stack, 'Admin', { assumedBy: new iam.AccountRootPrincipal() })],
});
const general = cluster.addNodeGroup('general', {
  instanceTypes: [new ec2.InstanceType('m6i.large')],
  minSize: 2,
  maxSize: 2,
});
cluster
  .addLoadBalancer('Ingress', { privateIps: [FIXED_ADDRESS], allowFrom: [VPC_RANGE], allZones: true })
  .addListener('Health', { port: 80, target: ListenerTarget.nodePort(general, KUBE_PROXY_HEALTH_PORT) });

const client = new lambda.Function(stack, 'Client', {
  vpc,
  vpcSubnets: { subnets },
  runtime: lambda.Runtime.NODEJS_24_X,
  handler: 'index.handler',
  timeout: Duration.seconds(20),
  code: lambda.Code.fromInline(
    `exports.handler = async () => (await fetch('http://${FIXED_ADDRESS}/healthz')).status;`,
  ),
});
// A retained log group would block the next run.
RemovalPolicies.of(stack).destroy();

const { assertions } = new IntegTest(app, 'Reference', { testCases: [stack], stackUpdateWorkflow: false });

// EKS calls a group active only when its nodes have joined.
assertions
  .awsApiCall(
    'EKS',
    'describeNodegroup',
    { clusterName: cluster.clusterName, nodegroupName: general.cfnNodegroup.attrNodegroupName },
    ['nodegroup.status'],
  )
  .assertAtPath('nodegroup.status', ExpectedResult.stringLikeRegexp('^ACTIVE$'));

assertions
  .invokeFunction({ functionName: client.functionName })
  .expect(ExpectedResult.objectLike({ Payload: '200' }))
  .waitForAssertions({ interval: Duration.seconds(30), totalTimeout: Duration.minutes(10) });
