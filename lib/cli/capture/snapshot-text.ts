import stringify from 'json-stringify-pretty-compact';
import { isRecord } from '../../base/value';
import { CLUSTER_NAME_TAGS, MOUNT_TARGET_DESCRIPTION, OWNER_TAG } from '../../catalog/marks';
import { serviceOf } from '../../catalog/services';
import { Snapshot, SNAPSHOT_KEYS, SNAPSHOT_VERSION } from '../../readers/snapshot/schema';

const READ_TAGS = [
  OWNER_TAG,
  ...CLUSTER_NAME_TAGS,
  'aws:cloudformation:stack-name',
  'aws:cloudformation:logical-id',
  'aws-cdk:subnet-type',
];
/** The report shows these by name. Other names, such as interfaces', are nobody's business. */
const NAMED = ['Vpcs', 'Subnets', 'RouteTables', 'NetworkAcls'];
/** The order of DNS servers and domains matters, and so does that of a firewall's rules. */
const ORDERED = ['Values', 'FirewallPolicy', 'RuleGroup'];

/** A snapshot as people commit it: sorted, a few lines an item, and with only what the checks read. */
export function snapshotText(snapshot: Snapshot): string {
  const isAwsOwn = ({ ServiceName }: { ServiceName: string }) =>
    ServiceName.startsWith('aws.') || serviceOf(ServiceName, snapshot.Region) !== ServiceName;
  const relevant: Snapshot = {
    ...snapshot,
    ServiceDetails: snapshot.ServiceDetails?.filter(isAwsOwn),
    NetworkInterfaces: snapshot.NetworkInterfaces?.map((each) =>
      each.Description?.startsWith(MOUNT_TARGET_DESCRIPTION) ? each : { ...each, Description: undefined },
    ),
    InstanceTypes: snapshot.InstanceTypes?.map(({ ProcessorInfo, ...rest }) => rest),
  };
  const lists = SNAPSHOT_KEYS.map((key) => [key, tidy(relevant[key], key, NAMED.includes(key))]);
  const { Region, TakenFor, UnreadSections } = snapshot;
  const head = { SnapshotVersion: SNAPSHOT_VERSION, Region, TakenFor, UnreadSections: tidy(UnreadSections, '', false) };
  return `${stringify({ ...head, ...Object.fromEntries(lists) }, { maxLength: 200 })}\n`;
}

function tidy(value: unknown, key: string, keepsName: boolean): unknown {
  if (ORDERED.includes(key)) return value;
  if (isRecord(value))
    return Object.fromEntries(Object.entries(value).map(([name, child]) => [name, tidy(child, name, keepsName)]));
  if (!Array.isArray(value)) return value;

  const isRead = ({ Key }: { Key: string }) =>
    READ_TAGS.includes(Key) || Key.startsWith('kubernetes.io/') || (keepsName && Key === 'Name');
  const items = (key === 'Tags' || key === 'TagSet' ? value.filter(isRead) : value).map((item) =>
    tidy(item, '', keepsName),
  );
  // The schema puts each item's id first, so this sorts by id.
  const keyed = items.map((item) => [JSON.stringify(item), item] as const);
  return keyed.sort(([a], [b]) => (a < b ? -1 : Number(a > b))).map(([, item]) => item);
}
