import { groupBy, memoized, present } from '../../base/collections';
import { Origin } from '../../base/origin';
import { isKnown, known } from '../../base/value';
import { Id, Part } from '../../model/part';
import { Topology } from '../../model/topology';
import { Beyond, UNKNOWN_ACL, UNKNOWN_ROUTE_TABLE, Vpc } from '../../model/vpc';
import { isListed } from './merge';
import { readNames } from './names';
import { readPublicAccess } from './public-access';
import { LoadedSnapshot, seenFrom, vpcIdsIn } from './read';
import {
  isLive,
  notInSnapshot,
  toAcl,
  toDhcp,
  toEndpoint,
  toInterface,
  toNatGateway,
  toRouteTable,
  toSecurityGroup,
  toSubnet,
  toTags,
  vpcRanges,
} from './records';
import { regionalFacts } from './regional';
import { Described, Snapshot, SnapshotKey } from './schema';

/** Every VPC of a snapshot, as a new model that the caller may change. */
export function toTopology(snapshot: LoadedSnapshot): Topology {
  const reader = new VpcReader(snapshot);
  return { snapshot, vpcs: new Map(vpcIdsIn(snapshot.data).map((id) => [id, reader.vpc(id)])) };
}

/** One VPC of a snapshot. The others are read as flows come to them. */
export function toVpc(snapshot: LoadedSnapshot, vpcId: string): Vpc {
  return new VpcReader(seenFrom(snapshot, vpcId)).vpc(vpcId);
}

class VpcReader {
  public readonly vpc = memoized((vpcId: string) => this.read(vpcId));
  private readonly beyond = memoized((region: string | undefined) => this.readBeyond(region));
  private readonly byVpc = memoized((key: SnapshotKey) =>
    groupBy<object, string | undefined>(this.snapshot.data[key] ?? [], (record) =>
      'VpcId' in record ? (record.VpcId as string | undefined) : undefined,
    ),
  );
  private readonly regional = memoized((region: string | undefined) => regionalFacts(this.snapshot, region));

  constructor(private readonly snapshot: LoadedSnapshot) {}

  private readBeyond(region: string | undefined): Beyond | undefined {
    const { snapshot } = this;
    const { TransitGatewayVpcAttachments, VpcPeeringConnections, Firewalls } = snapshot.data;
    if (![TransitGatewayVpcAttachments, VpcPeeringConnections, Firewalls].some((records) => records?.length))
      return undefined;
    // eslint-disable-next-line @typescript-eslint/no-require-imports -- a snapshot of one VPC needs neither
    const { readFirewalls, readTransit }: typeof import('./hub-sections') = require('./hub-sections');
    const vpc = (id: Id = '') => (isKnown(id) && this.byVpc('Subnets').has(id) ? this.vpc(id) : undefined);
    return {
      vpc,
      vpcOfEndpoint: memoized((id: Id) =>
        vpc(snapshot.data.VpcEndpoints?.find(({ VpcEndpointId }) => VpcEndpointId === id)?.VpcId),
      ),
      ...readTransit(snapshot, (id) => known(this.regional(region).prefixLists.get(id)?.ranges)),
      ...readFirewalls(snapshot, (id) => vpc(id)?.ranges ?? []),
    };
  }

  private read(vpcId: string): Vpc {
    const { data } = this.snapshot;
    const models = <K extends SnapshotKey, M>(key: K, toModel: (record: Described<K>, origin: Origin) => M) =>
      this.records(key, vpcId).map((record) => toModel(record, this.snapshot.originOf(key, record)));
    const [vpc] = this.records('Vpcs', vpcId);
    const [firstSubnet] = this.records('Subnets', vpcId);
    const region = data.Region ?? /^[a-z]+(-[a-z]+)+-\d+/.exec(firstSubnet?.AvailabilityZone ?? '')?.[0];
    const regional = this.regional(region);

    const endpoints = byId(
      present(
        models('VpcEndpoints', (own, origin) => (isLive(own.State) ? toEndpoint(own, origin, region) : undefined)),
      ),
    );
    const routeTables = models('RouteTables', (table, origin) => ({
      model: toRouteTable(table, origin, endpoints, regional.prefixLists),
      isDefault: table.Associations?.some(({ Main }) => Main),
      associations: table.Associations?.filter(({ AssociationState }) => isLive(AssociationState?.State)),
    }));
    const acls = models('NetworkAcls', (acl, origin) => ({
      model: toAcl(acl, origin),
      isDefault: acl.IsDefault,
      associations: acl.Associations,
    }));
    const [routeTableOf, aclOf] = [bySubnet(routeTables), bySubnet(acls)];
    const subnets = models('Subnets', (subnet, origin) => ({
      ...toSubnet(subnet, origin),
      routeTable: routeTableOf(subnet.SubnetId) ?? UNKNOWN_ROUTE_TABLE,
      acl: aclOf(subnet.SubnetId) ?? UNKNOWN_ACL,
    }));

    return {
      id: vpcId,
      origin: this.snapshot.originOf('Vpcs', vpc),
      region,
      name: toTags(vpc?.Tags).Name,
      ownerId: vpc?.OwnerId ?? firstSubnet?.OwnerId,
      ranges: vpcRanges(vpc, subnets),
      ...this.settingsOf(vpcId, vpc?.DhcpOptionsId),
      subnets: byId(subnets),
      routeTables: byId(routeTables.map(({ model }) => model)),
      acls: byId(acls.map(({ model }) => model)),
      securityGroups: byId(models('SecurityGroups', toSecurityGroup)),
      natGateways: byId(models('NatGateways', toNatGateway)),
      endpoints: [...endpoints.values()],
      interfaces: [...byId(models('NetworkInterfaces', toInterface)).values()],
      listed: new Set(
        present([
          this.whole('Subnets', vpcId) && ('subnets' as const),
          this.whole('SecurityGroups', vpcId) && ('securityGroups' as const),
          this.whole('NatGateways', vpcId) && ('natGateways' as const),
          this.whole('VpcEndpoints', vpcId) && ('endpoints' as const),
          this.whole('NetworkInterfaces', vpcId) && ('interfaces' as const),
        ]),
      ),
      ...regional,
      names: readNames(this.snapshot, vpcId, [...endpoints.values()], region),
      beyond: this.beyond(region),
      publicAccessBlock: readPublicAccess(data, vpc, this.records('Subnets', vpcId)),
    };
  }

  private settingsOf(vpcId: string, dhcpOptionsId: string | undefined) {
    const { data } = this.snapshot;
    const attributes = this.records('VpcAttributes', vpcId);
    const attribute = (name: 'EnableDnsSupport' | 'EnableDnsHostnames') =>
      attributes.find((each) => each[name])?.[name]?.Value ?? notInSnapshot(name);
    const dhcp = data.DhcpOptions?.find(({ DhcpOptionsId }) => DhcpOptionsId === dhcpOptionsId);
    return {
      dnsSupport: attribute('EnableDnsSupport'),
      dnsHostnames: attribute('EnableDnsHostnames'),
      dhcp: dhcp ? toDhcp(dhcp, this.snapshot.originOf('DhcpOptions', dhcp)) : notInSnapshot('DhcpOptions'),
      hasInternetGateway:
        this.whole('InternetGateways', vpcId)?.some(({ Attachments = [] }) =>
          Attachments.some(({ VpcId, State }) => VpcId === vpcId && isLive(State)),
        ) ?? notInSnapshot('InternetGateways'),
    };
  }

  /** A section, unless it was read only for other VPCs. */
  private whole<K extends SnapshotKey>(key: K, vpcId: string): Snapshot[K] | undefined {
    return isListed(this.snapshot.data, key, vpcId) ? this.snapshot.data[key] : undefined;
  }

  /** A record that names no VPC is taken to be in each. */
  private records<K extends SnapshotKey>(key: K, vpcId: string): Described<K>[] {
    return [vpcId, undefined].flatMap((id) => this.byVpc(key).get(id) ?? []) as Described<K>[];
  }
}

function byId<T extends Part>(items: readonly T[]): Map<Id, T> {
  return new Map(items.map((item) => [item.id, item]));
}

/** A subnet with no association of its own takes the main route table, or the default ACL. */
function bySubnet<T extends Part>(listed: { model: T; isDefault?: boolean; associations?: { SubnetId?: string }[] }[]) {
  // A folder may hold a record twice. The last stands, as in `byId`.
  const items = [...new Map(listed.map((item) => [item.model.id, item])).values()];
  const pairs = items.flatMap(({ model, associations = [] }) =>
    associations.map(({ SubnetId }) => [SubnetId, model] as const),
  );
  const associated = new Map(pairs);
  const fallback = items.find(({ isDefault }) => isDefault)?.model;
  return (subnetId: string): T | undefined => associated.get(subnetId) ?? fallback;
}
