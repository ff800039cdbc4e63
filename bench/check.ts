// Times the built `check` command against an empty CDK app.
import * as fs from 'node:fs';
import * as path from 'node:path';
import { landingZone } from './hubs';
import { measure, report, ROOT, run, SCRATCH, write } from './measure';

const COMMAND = path.join(ROOT, 'dist/bin/private-eks.js');
const ROUNDS = 7;
// A few milliseconds of noise move their ratios by a tenth.
const ROUNDS_OF_SHORT_RUNS = 101;
const SCALES = [0.25, 0.5, 1, 2];
const FOLDER_SIZES = [100, 200, 400];
const TENANT_COUNTS = [100, 200];
const NODE_GROUP_COUNTS = [20, 200];
const LARGE = { subnets: 200, groups: 2500, interfaces: 5000, nodeGroups: 30 };
const MAX_OF_AN_EMPTY_APP = 0.75;
const MAX_TIMES_THE_EXAMPLE = 10;
const MAX_MEGABYTES = 300;
// Twice the input should take twice the time. Squared growth would take four times.
const MAX_GROWTH = 2.5;
// Ten times the input, with the same allowance.
const MAX_TENFOLD_GROWTH = 12.5;

const VpcId = 'vpc-1';
const VPC_RANGE = '10.40.0.0/15';

function times<T>(count: number, make: (index: number) => T): T[] {
  return Array.from({ length: Math.round(count) }, (_, index) => make(index));
}

/** A busy VPC behind a transit gateway, each subnet with its own route table and ACL. */
function largeSnapshot(scale: number): object {
  const subnets = LARGE.subnets * scale;
  const prefix = (index: number) => `10.${40 + (index >> 8)}.${index % 256}`;
  const https = (CidrIp: string) => ({ IpProtocol: 'tcp', FromPort: 443, ToPort: 443, IpRanges: [{ CidrIp }] });
  const open = { RuleNumber: 100, RuleAction: 'allow', Protocol: '-1', CidrBlock: '0.0.0.0/0' };
  const inSubnet = (index: number) => ({ VpcId, Associations: [{ SubnetId: `subnet-${index}` }] });
  return {
    Region: 'eu-west-1',
    Vpcs: [{ VpcId, CidrBlock: VPC_RANGE }],
    VpcEndpoints: [],
    Subnets: times(subnets, (index) => ({
      VpcId,
      SubnetId: `subnet-${index}`,
      CidrBlock: `${prefix(index)}.0/24`,
      AvailabilityZone: `eu-west-1${'ab'[index % 2]}`,
    })),
    RouteTables: times(subnets, (index) => ({
      ...inSubnet(index),
      RouteTableId: `rtb-${index}`,
      Routes: [
        { DestinationCidrBlock: VPC_RANGE, GatewayId: 'local' },
        { DestinationCidrBlock: '0.0.0.0/0', TransitGatewayId: 'tgw-1' },
      ],
    })),
    NetworkAcls: times(subnets, (index) => ({
      ...inSubnet(index),
      NetworkAclId: `acl-${index}`,
      Entries: [
        { ...open, Egress: false, RuleNumber: 90, RuleAction: 'deny', CidrBlock: '192.168.0.0/16' },
        { ...open, Egress: false },
        { ...open, Egress: true },
      ],
    })),
    SecurityGroups: times(LARGE.groups * scale, (index) => ({
      VpcId,
      GroupId: `sg-${index}`,
      IpPermissions: [
        { IpProtocol: '-1', UserIdGroupPairs: [{ GroupId: `sg-${index}` }] },
        https('10.0.0.0/16'),
        https(`${prefix(index % subnets)}.0/24`),
      ],
      IpPermissionsEgress: [https('0.0.0.0/0')],
    })),
    NetworkInterfaces: times(LARGE.interfaces * scale, (index) => ({
      VpcId,
      NetworkInterfaceId: `eni-${index}`,
      SubnetId: `subnet-${index % subnets}`,
      PrivateIpAddress: `${prefix(index % subnets)}.${10 + Math.floor(index / subnets)}`,
      Groups: [{ GroupId: `sg-${index >> 1}` }],
    })),
  };
}

/** Node groups that each have six subnets and two security groups of their own, and the endpoints that they need. */
function largeTemplate(scale: number): object {
  const resource = (type: string, Properties: object) => ({ Type: `AWS::${type}`, Properties });
  const admitting = (port: number) =>
    resource('EC2::SecurityGroup', {
      VpcId,
      SecurityGroupIngress: [{ IpProtocol: 'tcp', FromPort: port, ToPort: port, CidrIp: VPC_RANGE }],
    });
  const endpoint = (service: string, more: object) =>
    resource('EC2::VPCEndpoint', { VpcId, ServiceName: `com.amazonaws.eu-west-1.${service}`, ...more });
  const placement = { SubnetIds: ['subnet-0', 'subnet-1'], SecurityGroupIds: [{ Ref: 'Https' }] };
  const privateDns = { ...placement, VpcEndpointType: 'Interface', PrivateDnsEnabled: true };
  const clusterGroup = { 'Fn::GetAtt': 'Cluster.ClusterSecurityGroupId' };
  const nodeGroups = times(LARGE.nodeGroups * scale, (index) =>
    Object.entries({
      [`Group${index}`]: admitting(9000),
      [`Launch${index}`]: resource('EC2::LaunchTemplate', {
        LaunchTemplateData: { SecurityGroupIds: [clusterGroup, { Ref: `Group${index}` }, `sg-${index}`] },
      }),
      [`Nodes${index}`]: resource('EKS::Nodegroup', {
        ClusterName: { Ref: 'Cluster' },
        Subnets: times(6, (offset) => `subnet-${index * 6 + offset}`),
        InstanceTypes: ['m6i.xlarge'],
        LaunchTemplate: { Id: { Ref: `Launch${index}` } },
      }),
    }),
  );
  return {
    Resources: {
      Https: admitting(443),
      Cluster: resource('EKS::Cluster', {
        Name: 'platform',
        ResourcesVpcConfig: { ...placement, EndpointPrivateAccess: true, EndpointPublicAccess: false },
      }),
      Ec2: endpoint('ec2', privateDns),
      EcrApi: endpoint('ecr.api', privateDns),
      EcrDkr: endpoint('ecr.dkr', privateDns),
      S3: endpoint('s3', { RouteTableIds: times(LARGE.subnets * scale, (index) => `rtb-${index}`) }),
      ...Object.fromEntries(nodeGroups.flat()),
    },
  };
}

function largeInput(scale: number): string[] {
  const snapshot = write(`vpc-${scale}.json`, largeSnapshot(scale));
  return [COMMAND, 'check', write(`large-${scale}.json`, largeTemplate(scale)), '--snapshot', snapshot];
}

/** Pairs of templates: a VPC, and a cluster that imports its subnets. */
function folderInput(size: number): string[] {
  const folder = `folder-${size}`;
  fs.mkdirSync(path.join(SCRATCH, folder), { recursive: true });
  const resource = (type: string, Properties: object = {}) => ({ Type: `AWS::${type}`, Properties });
  const inVpc = { VpcId: { Ref: 'Vpc' } };
  const subnet = (zone: string, index: number) => ({
    [zone]: resource('EC2::Subnet', { ...inVpc, CidrBlock: `10.0.${index}.0/24`, MapPublicIpOnLaunch: true }),
    [`${zone}Routes`]: resource('EC2::SubnetRouteTableAssociation', {
      SubnetId: { Ref: zone },
      RouteTableId: { Ref: 'Table' },
    }),
  });
  for (const team of times(size / 2, (index) => `team${index}`)) {
    write(`${folder}/${team}-vpc.json`, {
      Resources: {
        Vpc: resource('EC2::VPC', { CidrBlock: '10.0.0.0/16', EnableDnsHostnames: true }),
        Gateway: resource('EC2::InternetGateway'),
        Attachment: resource('EC2::VPCGatewayAttachment', { ...inVpc, InternetGatewayId: { Ref: 'Gateway' } }),
        Table: resource('EC2::RouteTable', inVpc),
        Out: resource('EC2::Route', {
          RouteTableId: { Ref: 'Table' },
          DestinationCidrBlock: '0.0.0.0/0',
          GatewayId: { Ref: 'Gateway' },
        }),
        ...subnet('A', 0),
        ...subnet('B', 1),
      },
      Outputs: Object.fromEntries(
        ['A', 'B'].map((Ref) => [Ref, { Value: { Ref }, Export: { Name: `${team}-${Ref}` } }]),
      ),
    });
    const subnets = ['A', 'B'].map((zone) => ({ 'Fn::ImportValue': `${team}-${zone}` }));
    write(`${folder}/${team}-eks.json`, {
      Resources: {
        Cluster: resource('EKS::Cluster', {
          ResourcesVpcConfig: { SubnetIds: subnets, PublicAccessCidrs: ['52.1.0.0/16'], EndpointPrivateAccess: true },
        }),
        Nodes: resource('EKS::Nodegroup', { ClusterName: { Ref: 'Cluster' }, Subnets: subnets }),
      },
    });
  }
  return [COMMAND, 'check', path.join(SCRATCH, folder)];
}

/** A platform, and a stack for each team with a database and ten flows to it. */
function tenantsInput(count: number): string[] {
  const folder = `tenants-${count}`;
  fs.mkdirSync(path.join(SCRATCH, folder), { recursive: true });
  write(`${folder}/platform.json`, largeTemplate(0.1));
  for (const team of times(count, (index) => `team${index}`)) {
    const To = [{ Expression: JSON.stringify({ Ref: 'Guard' }) }];
    const Flows = times(10, (index) => ({
      Name: `${team}-${index}`,
      Cluster: 'platform',
      Namespace: team,
      To,
      Port: 5432 + index,
      IsForbidden: index > 7,
    }));
    const SecurityGroupIngress = [{ IpProtocol: 'tcp', FromPort: 5432, ToPort: 5439, CidrIp: VPC_RANGE }];
    write(`${folder}/${team}.json`, {
      Metadata: { PrivateEks: { Flows } },
      Resources: {
        Guard: { Type: 'AWS::EC2::SecurityGroup', Properties: { VpcId, SecurityGroupIngress } },
        Database: {
          Type: 'AWS::RDS::DBProxy',
          Properties: { VpcSecurityGroupIds: [{ Ref: 'Guard' }], VpcSubnetIds: ['subnet-18', 'subnet-19'] },
        },
      },
    });
  }
  return [COMMAND, 'check', path.join(SCRATCH, folder), '--snapshot', write('vpc-tenants.json', largeSnapshot(0.1))];
}

/** A real plan and its source, with its node group and launch template written out many times. */
function terraformInput(count: number): string[] {
  const fixtures = path.join(ROOT, 'test/readers/terraform');
  const folder = `terraform-${count}`;
  fs.cpSync(path.join(fixtures, 'roots/platform'), path.join(SCRATCH, folder), { recursive: true });
  const read = (file: string) => fs.readFileSync(path.join(fixtures, file), 'utf8');
  const copiesOf = (text: string) =>
    times(count - 1, (index) =>
      text.replace(
        /(aws_launch_template|aws_eks_node_group)(\.|" ")(nodes|main)|(?<="node_group_name":")main/g,
        `$&${index}`,
      ),
    );
  const blocks = read('roots/platform/cluster.tf').match(/^resource "aws_(launch_template|eks_node_group)"[^]*?^}\n/gm);
  write(`${folder}/more.tf`, copiesOf(blocks?.join('') ?? '').join(''));
  const plan = JSON.parse(read('plans/healthy.json')) as { resource_changes: { type: string }[] };
  const originals = plan.resource_changes.filter(({ type }) => /launch_template|node_group/.test(type));
  plan.resource_changes.push(
    ...copiesOf(JSON.stringify(originals)).flatMap((copy) => JSON.parse(copy) as typeof originals),
  );
  return [COMMAND, 'check', write(`${folder}/plan.json`, plan)];
}

function exampleInput(name: string, snapshot: string): string[] {
  const out = path.join(SCRATCH, name);
  run([COMMAND, 'synth', `examples/${name}/cluster.yaml`, '--out', out]);
  return [COMMAND, 'check', path.join(out, `${name}.template.json`), '--snapshot', snapshot];
}

const hubs = write('landing-zone.json', landingZone(500, 10_000));
const example = exampleInput('basic', 'examples/vpc.json');

const short = measure(
  {
    'empty CDK app': ['-e', "const cdk = require('aws-cdk-lib'); new cdk.Stack(new cdk.App(), 'Empty');"],
    example,
    'parsing 500 VPCs': ['-e', `JSON.parse(require('fs').readFileSync(${JSON.stringify(hubs)}, 'utf8'))`],
    '500 VPCs': exampleInput('hub', hubs),
  },
  ROUNDS_OF_SHORT_RUNS,
);
console.table(short);

const results = measure(
  {
    example,
    ...Object.fromEntries(SCALES.map((scale) => [`large x${scale}`, largeInput(scale)])),
    ...Object.fromEntries(FOLDER_SIZES.map((size) => [`${size} templates`, folderInput(size)])),
    ...Object.fromEntries(TENANT_COUNTS.map((count) => [`${count} tenants`, tenantsInput(count)])),
    ...Object.fromEntries(NODE_GROUP_COUNTS.map((count) => [`plan of ${count} node groups`, terraformInput(count)])),
  },
  ROUNDS,
);
console.table(results);

const time = (name: string) => results[name].milliseconds;
const shortTime = (name: string) => short[name].milliseconds;
const growth = (once: string, twice: string) => (time(twice) - time('example')) / (time(once) - time('example'));
report([
  [
    'time of 500 VPCs / three times their parsing, or the empty app',
    shortTime('500 VPCs') / Math.max(3 * shortTime('parsing 500 VPCs'), shortTime('empty CDK app')),
    1,
  ],
  ['time of the example / the empty app', shortTime('example') / shortTime('empty CDK app'), MAX_OF_AN_EMPTY_APP],
  ['time of the large input / the example', time('large x1') / time('example'), MAX_TIMES_THE_EXAMPLE],
  ['megabytes for the large input', results['large x1'].megabytes, MAX_MEGABYTES],
  ['time beyond the example, when the input doubles', growth('large x1', 'large x2'), MAX_GROWTH],
  ['the same, when a folder doubles', growth('200 templates', '400 templates'), MAX_GROWTH],
  ['the same, when the tenants double', growth('100 tenants', '200 tenants'), MAX_GROWTH],
  [
    'the same, at ten times the node groups of a plan',
    growth('plan of 20 node groups', 'plan of 200 node groups'),
    MAX_TENFOLD_GROWTH,
  ],
]);
