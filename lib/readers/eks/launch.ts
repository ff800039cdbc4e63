import { present, unique } from '../../base/collections';
import { Fields } from '../../base/fields';
import { MEBIBYTE } from '../../base/files';
import { capture, isWhollyUnknown, partsOf, split, Text } from '../../base/text';
import { derive, isKnown, Unknown, Value } from '../../base/value';
import { imageInParameter } from '../../catalog/images';
import {
  LAUNCH_SETTINGS,
  LaunchSetting,
  LaunchTemplate,
  NodePool,
  VolumeKey,
  withoutComments,
} from '../../model/compute';
import { GROUPS_OF_UNREAD_LAUNCH } from '../../model/filters';
import { Id, Part, StoredValue } from '../../model/part';
import { givenIn } from './given';

const MAX_USER_DATA_BYTES = 16 * MEBIBYTE;

/** What a launch template or launch configuration decides. */
export interface Launch {
  readonly template?: LaunchTemplate;
  readonly groupIds: readonly Id[];
  readonly instanceType?: Text;
  readonly hasPublicAddress?: Value<boolean>;
  /** The id, name or ARN of its instance profile. */
  readonly profile?: unknown;
}

export const NO_LAUNCH: Launch = { groupIds: [] };

export const UNREAD_LAUNCH: Launch = { groupIds: [GROUPS_OF_UNREAD_LAUNCH] };

/** Reads launch data, which EC2's API and CloudFormation write alike. */
export function toLaunch({ id, origin }: Part, data: Fields, findKey: (id: Id) => VolumeKey | undefined): Launch {
  const interfaces = data.list('NetworkInterfaces');
  const keyIds = present(data.list('BlockDeviceMappings').map((device) => device.at('Ebs').text('KmsKeyId')));
  return {
    groupIds: unique([
      ...data.texts('SecurityGroupIds'),
      ...data.texts('SecurityGroups'),
      ...interfaces.flatMap((entry) => entry.texts('Groups')),
    ]),
    instanceType: data.text('InstanceType'),
    hasPublicAddress: (interfaces[0] ?? data).flag('AssociatePublicIpAddress'),
    profile: data.at('IamInstanceProfile').value,
    template: {
      id,
      origin,
      imageId: data.text('ImageId'),
      userData: derive(data.text('UserData') ?? '', decodeUserData),
      userDataBytes: bytesOf(data.text('UserData') ?? ''),
      volumeKeys: unique(keyIds).map((key) => findKey(key) ?? { id: key, policy: new Unknown(`the policy of ${key}`) }),
      given: givenSettings(data),
      ...tagsAndMetadata(data),
    },
  };
}

function givenSettings(data: Fields): Set<LaunchSetting> {
  const given = new Set<LaunchSetting>(givenIn(data, LAUNCH_SETTINGS));
  if (data.at('HibernationOptions').flag('Configured') === true) given.add('HibernationOptions');
  if (data.at('InstanceMarketOptions').text('MarketType') === 'spot') given.add('InstanceMarketOptions');
  return given;
}

function tagsAndMetadata(data: Fields): Pick<LaunchTemplate, 'tagKeys' | 'showsTagsInImds' | 'keepsPodsFromImds'> {
  const imds = data.at('MetadataOptions');
  const ofInstances = data.list('TagSpecifications').filter((tags) => tags.text('ResourceType') === 'instance');
  return {
    tagKeys: ofInstances.flatMap((tags) => [...tags.pairs('Tags').keys()]),
    showsTagsInImds: imds.text('InstanceMetadataTags') === 'enabled',
    keepsPodsFromImds: imds.text('HttpTokens') === 'required' && imds.number('HttpPutResponseHopLimit') === 1,
  };
}

/** What the name of the image's public parameter shows. */
export function imageOfLaunch({ template }: Launch): Pick<NodePool, 'os' | 'version'> {
  const image = template?.imageId;
  return imageInParameter(image instanceof StoredValue ? image.name : String(image));
}

/** What the user data tells the kubelet. */
export function kubeletSettingsOf({
  template,
}: Launch): Pick<NodePool, 'windows' | 'taints' | 'labels' | 'maxPods' | 'asksEksAtBoot'> {
  const userData = template?.userData;
  const [, flag] = capture(userData, /register-with-taints=(\S+)/);
  const [, settings] = capture(userData, /node-taints\]\n([^]*?)(\n\[|$)/);
  const taints = [...split(flag ?? '', ','), ...split(settings ?? '', '\n')]
    .filter((taint) => /:No(Schedule|Execute)/.test(String(taint)))
    .map((taint) => capture(taint, /^"?(.*?)"?\s*[=:]/)[1] ?? taint);
  return {
    windows: String(userData).includes('<powershell>'),
    taints,
    asksEksAtBoot: asksEks(userData ?? ''),
    labels: labelsIn(withoutComments(userData)),
    maxPods: Number(capture(userData, /max-?pods['"]?\s*[:=]\s*(\d+)/i)[1]) || undefined,
  };
}

function asksEks(userData: Text): boolean {
  const [, args] = capture(userData, /^[^#\n]*\/etc\/eks\/bootstrap\.sh((?:\\\r?\n|[^\n])*)/m);
  // The first word is the cluster's name. After it, a variable or a value that is not known may hold any flag.
  const [, flags] = capture(args, /^[\s\\]*\S+([^]*)$/);
  if (flags === undefined || split(flags, /\s+/).some((word) => isWhollyUnknown(word) || /^"?\$/.test(String(word))))
    return false;
  const isGiven = (flag: string, variable: string) =>
    String(flags).includes(flag) || String(userData).includes(variable);
  return !isGiven('--apiserver-endpoint', 'APISERVER_ENDPOINT') || !isGiven('--b64-cluster-ca', 'B64_CLUSTER_CA');
}

function labelsIn(userData: string): string[] {
  const flags = [...userData.matchAll(/--node-labels[= ]\\?["']?([^\s"']+)/g)].flatMap(([, list]) => list.split(','));
  const settings = /node-labels\]\r?\n([^]*?)(\n\[|$)/.exec(userData)?.[1].split('\n') ?? [];
  return [...flags, ...settings].flatMap((label) => /^\s*["']?([\w./-]+)["']?\s*=/.exec(label)?.[1] ?? []);
}

/** `Fn::Base64` leaves plain text. eksctl writes base64 itself, of gzipped text. */
function isBase64(text: string): boolean {
  return /^[A-Za-z\d+/=\s]+$/.test(text) && !/\S \S/.test(text);
}

function bytesOf(userData: Text): number {
  if (isKnown(userData) && isBase64(userData)) return Buffer.from(userData, 'base64').length;
  return Buffer.byteLength(partsOf(userData).filter(isKnown).join(''));
}

function decodeUserData(text: string): string {
  if (!isBase64(text)) return text;
  const bytes = Buffer.from(text, 'base64');
  // eslint-disable-next-line @typescript-eslint/no-require-imports -- most templates leave it unencoded
  const { gunzipSync } = require('node:zlib') as typeof import('node:zlib');
  try {
    return gunzipSync(bytes, { maxOutputLength: MAX_USER_DATA_BYTES }).toString();
  } catch {
    return bytes.toString();
  }
}
