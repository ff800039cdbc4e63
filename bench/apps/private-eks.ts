import { KubectlV36Layer } from '@aws-cdk/lambda-layer-kubectl-v36';
import { App, Stack, Validations } from 'aws-cdk-lib';
import * as ec2 from 'aws-cdk-lib/aws-ec2';
import * as eks from 'aws-cdk-lib/aws-eks-v2';
import * as iam from 'aws-cdk-lib/aws-iam';
import { ExistingNetwork, ListenerTarget, PrivateCluster, VpcSnapshot } from 'cdk-private-eks';
import { CLIENTS, EDGE_SUBNET, ENV, NODE_GROUPS, PRIVATE_SUBNETS, VPC_ID } from './platform';

const stack = new Stack(new App(), 'platform', { env: ENV });
const network = new ExistingNetwork(stack, 'Network', {
  vpcId: VPC_ID,
  privateSubnetIds: PRIVATE_SUBNETS,
  publicSubnetIds: [EDGE_SUBNET],
  snapshot: VpcSnapshot.fromPath('examples/vpc.json'),
});
const cluster = new PrivateCluster(stack, 'Cluster', {
  network,
  version: eks.KubernetesVersion.V1_36,
  admins: [iam.Role.fromRoleName(stack, 'Admin', 'platform-admin')],
  kubectlLayer: new KubectlV36Layer(stack, 'Kubectl'),
  loadBalancerController: {},
});
for (const [name, type] of Object.entries(NODE_GROUPS)) {
  cluster.addNodeGroup(name, { instanceTypes: [new ec2.InstanceType(type)], minSize: 2, maxSize: 4 });
}
cluster.addLoadBalancer('Ingress', { allowFrom: [CLIENTS], privateIps: ['10.40.0.10'] }).addListener('Https', {
  port: 443,
  target: ListenerTarget.service({ namespace: 'ingress', name: 'traefik', port: 443, targetPort: 8443 }),
});
cluster.addKarpenter();
Validations.of(stack).acknowledge(
  { id: 'PrivateEks::egress-unverified', reason: 'The firewall passes HTTPS to the registries.' },
  { id: 'PrivateEks::subnet-discovery', reason: 'Each Ingress names its subnets.' },
);
