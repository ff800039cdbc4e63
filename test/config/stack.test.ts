import * as path from 'node:path';
import { stringify } from 'yaml';
import { cli } from '../support/cli';
import { checkConfig, config, configFile, GENERAL, synthConfig, withoutStaging } from '../support/configs';
import { folderWith, readJson } from '../support/files';
import { ACCOUNT, healthyVpc, PRIVATE_A, REGION } from '../support/snapshots';
import { Rendered } from '../support/stacks';

const render = async (keys) => new Rendered(await synthConfig(keys));
const iamArn = (resource) => `arn:aws:iam::${ACCOUNT}:${resource}`;
const manifests = { settings: [{ apiVersion: 'v1', kind: 'ConfigMap', metadata: { name: 'settings' } }] };

beforeAll(withoutStaging);

test("the cluster's keys reach their props", async () => {
  const template = await render({
    api: { allowFrom: ['10.40.2.0/24'] },
    serviceCidr: '172.22.0.0/16',
    controlPlaneSecurityGroupIds: ['sg-0c0ffee0000000006'],
    controlPlaneAllowIngress: [{ from: '10.40.4.0/24', port: 443 }],
    nodeRoleName: 'nodes',
    nodeRolePolicyArns: [iamArn('policy/extra')],
    secretsEncryptionKeyArn: `arn:aws:kms:${REGION}:${ACCOUNT}:key/secrets`,
    clusterLogging: ['audit'],
    logRetentionDays: 7,
    irsa: false,
    deletionProtection: true,
    endpoints: {
      extra: ['kms'],
      external: ['ec2'],
      policies: { kms: { Statement: [{ Effect: 'Allow', Principal: '*', Action: 'kms:Decrypt', Resource: '*' }] } },
    },
    access: [
      { principalArn: iamArn('user/analyst'), policies: [{ name: 'AmazonEKSViewPolicy', namespaces: ['jobs'] }] },
    ],
    addons: { 'metrics-server': { version: 'v0.8.0-eksbuild.1', roleArns: { metrics: iamArn('role/metrics') } } },
    workloadRoles: {
      loader: { namespace: 'jobs', serviceAccount: 'loader', managedPolicyArns: [iamArn('policy/loader')] },
    },
  });
  expect(
    template.props('EKS::Cluster', '172.22.0.0/16', 'sg-0c0ffee0000000006', 'key/secrets', 'audit').DeletionProtection,
  ).toBe(true);
  expect(
    template.props('EC2::SecurityGroup', 'control plane').SecurityGroupIngress.map(({ CidrIp }) => CidrIp),
  ).toEqual(['10.40.2.0/24', '10.40.4.0/24']);
  expect(template.props('IAM::Role', 'policy/extra').RoleName).toBe('nodes');
  expect(template.props('Logs::LogGroup').RetentionInDays).toBe(7);
  expect(template.all('IAM::OIDCProvider')).toEqual([]);
  expect(template.all('EC2::VPCEndpoint', 'kms:Decrypt')).toHaveLength(1);
  expect(template.json.Metadata.PrivateEks).toEqual({ ExternalServices: ['ec2'] });
  expect(template.props('EKS::AccessEntry', 'user/analyst').AccessPolicies[0].AccessScope).toEqual({
    Type: 'namespace',
    Namespaces: ['jobs'],
  });
  expect(template.props('EKS::Addon', 'metrics-server', 'role/metrics').AddonVersion).toBe('v0.8.0-eksbuild.1');
  expect(template.all('IAM::Role', 'policy/loader')).toHaveLength(1);
});

test("node groups' and listeners' keys reach their props", async () => {
  const general = {
    ...GENERAL,
    os: 'bottlerocket',
    version: '1.35',
    subnetIds: [PRIVATE_A],
    taints: [{ key: 'a', effect: 'PreferNoSchedule' }],
    allowIngress: [{ from: '10.0.0.0/8', protocol: 'udp', port: 5000, toPort: 5010 }],
  };
  const listener = {
    port: 443,
    nodePort: 30443,
    nodeGroup: 'general',
    certificateArns: [`arn:aws:acm:${REGION}:${ACCOUNT}:certificate/1`],
    healthCheck: { path: '/ok', intervalSeconds: 10 },
  };
  const template = await render({
    nodeGroups: { general },
    loadBalancer: { allowFrom: ['10.0.0.0/8'], accessLogsBucketName: 'logs-bucket', listeners: [listener] },
  });
  expect(template.props('EKS::Nodegroup')).toMatchObject({
    AmiType: 'BOTTLEROCKET_x86_64',
    Version: '1.35',
    Taints: [{ Key: 'a', Effect: 'PREFER_NO_SCHEDULE' }],
  });
  expect(template.props('EC2::SecurityGroup', 'Ports of').SecurityGroupIngress[0]).toMatchObject({
    IpProtocol: 'udp',
    FromPort: 5000,
    ToPort: 5010,
  });
  expect(template.props('ElasticLoadBalancingV2::Listener').Protocol).toBe('TLS');
  expect(template.props('ElasticLoadBalancingV2::TargetGroup')).toMatchObject({
    HealthCheckProtocol: 'HTTP',
    HealthCheckIntervalSeconds: 10,
  });
  expect(template.all('ElasticLoadBalancingV2::LoadBalancer', 'logs-bucket')).toHaveLength(1);
});

test("tags go on resources and not on the stack, and the boundary goes on every role, the provider's too", async () => {
  const out = folderWith();
  await cli(
    'synth',
    configFile({ manifests, tags: { team: 'a' }, permissionsBoundary: iamArn('policy/boundary') }),
    '--out',
    out,
  );
  const template = new Rendered(readJson(path.join(out, 'research.template.json')));
  expect(template.all('IAM::Role', 'policy/boundary', '"team"')).toEqual(template.all('IAM::Role'));
  expect(template.all('IAM::Role', 'Kubectl')).toHaveLength(2);
  expect(readJson(path.join(out, 'manifest.json')).artifacts.research.properties.tags).toBeUndefined();
});

test('a manifest follows the charts, and a chart follows its namespace', async () => {
  const template = await render({
    helmCharts: {
      My_App: { chart: 'app', repository: 'https://charts.example.com', version: '1.0.0', namespace: 'app' },
    },
    manifests: { ...manifests, home: [{ apiVersion: 'v1', kind: 'Namespace', metadata: { name: 'app' } }] },
  });
  const [chart, manifest] = [
    template.one('Custom::AWSCDK-EKS-HelmChart'),
    (kind) => template.one('Custom::AWSCDK-EKS-KubernetesResource', kind),
  ];
  expect(chart.Properties.Release).toBe('my-app');
  expect([template.waitsFor(manifest('ConfigMap'), chart), template.waitsFor(chart, manifest('Namespace\\"'))]).toEqual(
    [true, true],
  );
});

describe('the kubectl layer', () => {
  test('is found beside the library, one version away if need be', async () => {
    expect((await render({ manifests, version: '1.35' })).all('Lambda::LayerVersion', 'kubectl 1.36')).toHaveLength(1);
  });

  test('is found beside the config', async () => {
    const layer = `
      const { LayerVersion } = require(${JSON.stringify(require.resolve('aws-cdk-lib/aws-lambda'))});
      exports.KubectlV34Layer = function (scope, id) { return LayerVersion.fromLayerVersionArn(scope, id, 'arn:aws:lambda:${REGION}:${ACCOUNT}:layer:beside:1'); };`;
    const folder = folderWith({
      'cluster.yaml': stringify(config({ manifests, version: '1.34' })),
      'vpc.json': healthyVpc(),
      'node_modules/@aws-cdk/lambda-layer-kubectl-v34/index.js': layer,
    });
    await cli('synth', path.join(folder, 'cluster.yaml'), '--out', path.join(folder, 'out'));
    expect(
      new Rendered(readJson(path.join(folder, 'out', 'research.template.json'))).all(
        'Lambda::Function',
        'layer:beside',
      ),
    ).toHaveLength(1);
  });

  test('is named when none fits, and only when one is needed', async () => {
    await expect(render({ manifests, version: '1.34' })).rejects.toThrow(
      /npm install @aws-cdk\/lambda-layer-kubectl-v34/,
    );
    expect((await render({ version: '1.34' })).all('Lambda::LayerVersion')).toEqual([]);
  });
});

test('a finding can be acknowledged, with its reason', async () => {
  const keys = { serviceCidr: '10.40.0.0/16', acknowledge: [{ id: 'service-range', reason: 'Testing.' }] };
  const { findings, acknowledged } = await checkConfig(keys);
  expect({ findings, acknowledged }).toEqual({
    findings: [],
    acknowledged: [expect.objectContaining({ id: 'service-range', reason: 'Testing.' })],
  });
  expect((await render(keys)).all('EKS::Cluster')).toHaveLength(1);
});
