// What CloudFormation must find unchanged after an upgrade, or else it replaces a resource.
import * as fs from 'node:fs';
import * as path from 'node:path';
import { App } from 'aws-cdk-lib';
import { readConfig } from '../../lib/config/read';
import { buildStack } from '../../lib/config/stack';
import { createOnlyProperties, KNOWN_TYPES } from '../../lib/preflight/change/identities';
import { CONFIG_EXAMPLES, exampleConfig } from '../support/examples';
import { flatten } from '../support/stacks';

const RULE = 'GroupId IpProtocol FromPort ToPort CidrIp CidrIpv6';

/** The types that no rule of `check --previous` speaks of. */
const OTHER_TYPES = {
  'AWS::EC2::SecurityGroupIngress': `${RULE} SourceSecurityGroupId SourcePrefixListId`,
  'AWS::EC2::SecurityGroupEgress': `${RULE} DestinationSecurityGroupId DestinationPrefixListId`,
  'AWS::IAM::Policy': 'PolicyName',
  'AWS::SQS::QueuePolicy': '',
  // Its content is the CDK's or the user's, and a new version of a layer disturbs nothing.
  'AWS::Lambda::LayerVersion': '',
  'Custom::AWSCDK-EKS-HelmChart': 'ServiceToken Release Namespace',
  'Custom::AWSCDK-EKS-KubernetesResource': 'ServiceToken PruneLabel',
  'Custom::PrivateEksTargetAttachment': 'ServiceToken NodegroupName TargetGroupArn',
};

const STORED = path.join(__dirname, 'stored');

export const STORED_CONFIGS = fs
  .readdirSync(STORED, { recursive: true, encoding: 'utf8' })
  .filter((file) => file.endsWith('.yaml'))
  .map((file) => path.join(STORED, file));

function templateOf(config: string) {
  const app = new App({ context: { 'aws:cdk:disable-asset-staging': true } });
  buildStack(app, readConfig(config), { checks: false });
  return app.synth().stacks[0].template;
}

const pinsOf = (name: string) => path.join(__dirname, 'pins', `${name}.json`);

/** An example shares the pins of its stored copy. */
export const PINNED: { label: string; pins: string; template(): any }[] = [
  ...CONFIG_EXAMPLES.map((name) => ({
    label: `examples/${name}`,
    pins: pinsOf(name),
    template: () => templateOf(exampleConfig(name)),
  })),
  {
    label: 'examples/typescript',
    pins: pinsOf('typescript'),
    // eslint-disable-next-line @typescript-eslint/no-require-imports -- loading it builds the app
    template: () => require('../../examples/typescript/app').app.synth().stacks[0].template,
  },
  ...STORED_CONFIGS.map((file) => ({
    label: path.relative(__dirname, file),
    pins: pinsOf(path.basename(file, '.yaml')),
    template: () => templateOf(file),
  })),
];

/** Each logical id, with its type, its create-only properties and what becomes of it on delete. Scripts read outputs by id. */
export function identitiesIn({ Resources, Outputs }): Record<string, unknown> {
  return Object.fromEntries([
    ...Object.entries<any>(Resources).map(([id, resource]) => [id, identityOf(resource)]),
    ...Object.keys(Outputs).map((id) => [`Outputs.${id}`, true]),
  ]);
}

function identityOf({ Type, Properties = {}, DeletionPolicy, UpdateReplacePolicy }: any) {
  if (!KNOWN_TYPES.includes(Type) && !(Type in OTHER_TYPES)) throw new Error(`Say which properties replace an ${Type}`);
  const keys = OTHER_TYPES[Type]?.split(' ') ?? createOnlyProperties(Type);
  const values = keys.map((key) => [key, key.split('/').reduce((value, part) => value?.[part], Properties)]);
  const objects = Properties.Manifest && JSON.parse(flatten(Properties.Manifest)).map(objectIdentityOf);
  return JSON.parse(
    JSON.stringify({ Type, ...Object.fromEntries(values), objects, DeletionPolicy, UpdateReplacePolicy }),
  );
}

/** An object that leaves a manifest is deleted, and Kubernetes refuses changes to the other fields here. */
function objectIdentityOf({
  kind,
  metadata: { namespace, name },
  provisioner,
  parameters,
  reclaimPolicy,
  volumeBindingMode,
  spec,
}) {
  const { targetGroupARN, targetType, ipAddressType } = spec ?? {};
  return {
    kind,
    namespace,
    name,
    provisioner,
    parameters,
    reclaimPolicy,
    volumeBindingMode,
    targetGroupARN,
    targetType,
    ipAddressType,
  };
}
