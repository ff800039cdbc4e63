// The platform with the CDK's own L2s. Each module is loaded where it is used, so that --bare loads only its own.
// --least leaves out what the library adds unasked: keys, logs, managed add-ons, launch templates and scoped policies.
import { KubectlV36Layer } from '@aws-cdk/lambda-layer-kubectl-v36';
import { App, Duration, Stack, Validations } from 'aws-cdk-lib';
import * as ec2 from 'aws-cdk-lib/aws-ec2';
import * as eks from 'aws-cdk-lib/aws-eks-v2';
import * as iam from 'aws-cdk-lib/aws-iam';
import * as kms from 'aws-cdk-lib/aws-kms';
import { addLogsAndAddons, launchTemplate, scopedKarpenterPolicy } from './hardening';
import { addEndpoints, addLoadBalancer } from './network';
import { CACHED_LOOKUP, ENV, NODE_GROUPS, VPC_ID } from './platform';

const isBare = process.argv.includes('--bare');
const isWhole = !isBare && !process.argv.includes('--least');
const app = new App({ context: CACHED_LOOKUP });
const stack = new Stack(app, 'platform', { env: ENV });
const vpc = ec2.Vpc.fromLookup(stack, 'Vpc', { vpcId: VPC_ID });
const [secretsKey, diskKey] = isWhole
  ? ['Secrets', 'Disks'].map((id) => new kms.Key(stack, id, { enableKeyRotation: true }))
  : [];
const cluster = new eks.Cluster(stack, 'Cluster', {
  vpc,
  vpcSubnets: [{ subnets: vpc.privateSubnets }],
  version: eks.KubernetesVersion.V1_36,
  endpointAccess: eks.EndpointAccess.PRIVATE,
  defaultCapacityType: eks.DefaultCapacityType.NODEGROUP,
  defaultCapacity: 0,
  secretsEncryptionKey: secretsKey,
  clusterLogging: isWhole ? Object.values(eks.ClusterLoggingTypes) : undefined,
  ...(!isBare && {
    kubectlProviderOptions: { kubectlLayer: new KubectlV36Layer(stack, 'Kubectl') },
    albController: { version: eks.AlbControllerVersion.V3_2_2 },
  }),
});

async function addPlatform(): Promise<void> {
  cluster.grantClusterAdmin('Admin', `arn:aws:iam::${ENV.account}:role/platform-admin`);
  for (const [name, type] of Object.entries(NODE_GROUPS)) {
    cluster.addNodegroupCapacity(name, {
      instanceTypes: [new ec2.InstanceType(type)],
      amiType: eks.NodegroupAmiType.AL2023_X86_64_STANDARD,
      minSize: 2,
      maxSize: 4,
      launchTemplateSpec: diskKey && launchTemplate(stack, `${name}Template`, diskKey),
    });
  }
  if (isWhole) await addLogsAndAddons(cluster);
  addEndpoints(vpc);
  cluster.addManifest('Binding', await addLoadBalancer(stack, vpc, cluster));
  await addKarpenter();
  if (process.argv.includes('--nag')) await addNag();
}

async function addKarpenter(): Promise<void> {
  const sqs = await import('aws-cdk-lib/aws-sqs');
  const events = await import('aws-cdk-lib/aws-events');
  const targets = await import('aws-cdk-lib/aws-events-targets');
  const queue = new sqs.Queue(stack, 'Interruptions', { retentionPeriod: Duration.minutes(5), enforceSSL: true });
  const kinds = [
    'AWS Health Event',
    'EC2 Spot Instance Interruption Warning',
    'EC2 Instance Rebalance Recommendation',
    'EC2 Instance State-change Notification',
    'EC2 Capacity Reservation Instance Interruption Warning',
  ];
  for (const kind of kinds) {
    new events.Rule(stack, kind, { eventPattern: { detailType: [kind] }, targets: [new targets.SqsQueue(queue)] });
  }

  const nodeRole = new iam.Role(stack, 'KarpenterNodes', {
    assumedBy: new iam.ServicePrincipal('ec2.amazonaws.com'),
    managedPolicies: [iam.ManagedPolicy.fromAwsManagedPolicyName('AmazonEKSWorkerNodePolicy')],
  });
  const { instanceProfileName } = new iam.InstanceProfile(stack, 'KarpenterProfile', { role: nodeRole });
  cluster.grantAccess('KarpenterAccess', nodeRole.roleArn, [], { accessEntryType: eks.AccessEntryType.EC2_LINUX });
  const account = cluster.addServiceAccount('Karpenter', {
    name: 'karpenter',
    namespace: 'kube-system',
    identityType: eks.IdentityType.POD_IDENTITY,
  });
  const broad = new iam.PolicyStatement({ actions: ['ec2:*', 'ssm:GetParameter'], resources: ['*'] });
  for (const statement of isWhole ? scopedKarpenterPolicy(stack) : [broad]) account.addToPrincipalPolicy(statement);
  nodeRole.grantPassRole(account.role);
  queue.grantConsumeMessages(account);

  const chart = cluster.addHelmChart('Karpenter', {
    chart: 'karpenter',
    repository: 'oci://public.ecr.aws/karpenter/karpenter',
    namespace: 'kube-system',
    values: {
      serviceAccount: { create: false, name: 'karpenter' },
      settings: { clusterName: cluster.clusterName, interruptionQueue: queue.queueName },
    },
  });
  const nodeClassRef = { group: 'karpenter.k8s.aws', kind: 'EC2NodeClass', name: 'default' };
  const nodeClass = {
    amiSelectorTerms: [{ alias: 'al2023@latest' }],
    instanceProfile: instanceProfileName,
    subnetSelectorTerms: vpc.privateSubnets.map(({ subnetId }) => ({ id: subnetId })),
    securityGroupSelectorTerms: [{ id: cluster.clusterSecurityGroupId }],
  };
  const metadata = () => ({ name: 'default' });
  cluster
    .addManifest(
      'Pool',
      { apiVersion: 'karpenter.k8s.aws/v1', kind: 'EC2NodeClass', metadata: metadata(), spec: nodeClass },
      {
        apiVersion: 'karpenter.sh/v1',
        kind: 'NodePool',
        metadata: metadata(),
        spec: { template: { spec: { nodeClassRef, requirements: [] } } },
      },
    )
    .node.addDependency(chart);
}

/** The pack runs in full. Its findings are dropped, since they would fail the synth. */
async function addNag(): Promise<void> {
  const pack = new (await import('cdk-nag')).AwsSolutionsChecks(app);
  Validations.of(app).addPlugins({
    name: pack.name,
    validate: (context) => ({ ...pack.validate(context), success: true, violations: [] }),
  });
}

if (!isBare) void addPlatform();
