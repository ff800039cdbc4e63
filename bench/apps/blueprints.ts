import * as blueprints from '@aws-quickstart/eks-blueprints';
import { App } from 'aws-cdk-lib';
import * as ec2 from 'aws-cdk-lib/aws-ec2';
import * as eks from 'aws-cdk-lib/aws-eks';
import { addEndpoints, addLoadBalancer } from './network';
import { CACHED_LOOKUP, ENV, NODE_GROUPS, PRIVATE_SUBNETS, VPC_ID } from './platform';

async function addPlatform(app: App): Promise<void> {
  const version = eks.KubernetesVersion.of('1.36');
  const managedNodeGroups = Object.entries(NODE_GROUPS).map(([id, type]) => ({
    id,
    instanceTypes: [new ec2.InstanceType(type)],
    amiType: eks.NodegroupAmiType.AL2023_X86_64_STANDARD,
    minSize: 2,
    maxSize: 4,
  }));
  const karpenter = new blueprints.KarpenterV1AddOn({
    interruptionHandling: true,
    nodePoolSpec: { requirements: [] },
    ec2NodeClassSpec: {
      amiSelectorTerms: [{ alias: 'al2023@latest' }],
      subnetSelectorTerms: PRIVATE_SUBNETS.map((id) => ({ id })),
      securityGroupSelectorTerms: [{ tags: { 'aws:eks:cluster-name': 'platform' } }],
    },
  });
  const stack = await blueprints.EksBlueprint.builder()
    .account(ENV.account)
    .region(ENV.region)
    .version(version)
    .resourceProvider(blueprints.GlobalResources.Vpc, new blueprints.VpcProvider(VPC_ID))
    .clusterProvider(new blueprints.GenericClusterProvider({ version, privateCluster: true, managedNodeGroups }))
    .addOns(new blueprints.AwsLoadBalancerControllerAddOn(), karpenter)
    .buildAsync(app, 'platform');

  const { cluster } = stack.getClusterInfo();
  addEndpoints(cluster.vpc);
  cluster.addManifest('Binding', await addLoadBalancer(stack, cluster.vpc, cluster));
}

void addPlatform(new App({ context: CACHED_LOOKUP }));
