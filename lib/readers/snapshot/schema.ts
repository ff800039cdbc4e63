import * as v from 'valibot';
import { beyondSchemas } from './beyond-schema';
import { address, flag, integer, list, object, objects, range, string, text } from './fields';

export const SNAPSHOT_VERSION = 1;

// These are the only fields that the checks read, and the only ones that `snapshot` writes.
const tags = objects({ Key: string, Value: text });
const groups = objects({ GroupId: string });
const ipv6Blocks = objects({ Ipv6CidrBlock: range, Ipv6CidrBlockState: object({ State: text }) });
const publicAddress = object({ PublicIp: address });

const permissions = objects({
  IpProtocol: string,
  FromPort: integer,
  ToPort: integer,
  IpRanges: objects({ CidrIp: range }),
  Ipv6Ranges: objects({ CidrIpv6: range }),
  UserIdGroupPairs: objects({ GroupId: text }),
  PrefixListIds: objects({ PrefixListId: string }),
});

const route = v.object({
  DestinationCidrBlock: address,
  DestinationIpv6CidrBlock: address,
  DestinationPrefixListId: text,
  GatewayId: text,
  NatGatewayId: text,
  EgressOnlyInternetGatewayId: text,
  TransitGatewayId: text,
  VpcPeeringConnectionId: text,
  NetworkInterfaceId: text,
  InstanceId: text,
  LocalGatewayId: text,
  CarrierGatewayId: text,
  CoreNetworkArn: text,
  Origin: text,
  State: text,
});

const blockState = object({ InternetGatewayBlockMode: text });

const ownSchemas = {
  Vpcs: objects({
    VpcId: string,
    CidrBlock: address,
    CidrBlockAssociationSet: objects({ CidrBlock: range, CidrBlockState: object({ State: text }) }),
    Ipv6CidrBlockAssociationSet: ipv6Blocks,
    BlockPublicAccessStates: blockState,
    DhcpOptionsId: text,
    OwnerId: text,
    Tags: tags,
  }),
  VpcAttributes: objects({
    VpcId: string,
    EnableDnsSupport: object({ Value: v.boolean() }),
    EnableDnsHostnames: object({ Value: v.boolean() }),
  }),
  DhcpOptions: objects({
    DhcpOptionsId: string,
    DhcpConfigurations: objects({ Key: string, Values: objects({ Value: string }) }),
  }),
  Subnets: objects({
    SubnetId: string,
    VpcId: string,
    CidrBlock: address,
    Ipv6CidrBlockAssociationSet: ipv6Blocks,
    AvailabilityZone: text,
    AvailabilityZoneId: text,
    AvailableIpAddressCount: integer,
    MapPublicIpOnLaunch: flag,
    AssignIpv6AddressOnCreation: flag,
    EnableDns64: flag,
    BlockPublicAccessStates: blockState,
    OutpostArn: text,
    OwnerId: text,
    Tags: tags,
  }),
  RouteTables: objects({
    RouteTableId: string,
    VpcId: string,
    Associations: objects({ Main: flag, SubnetId: text, AssociationState: object({ State: text }) }),
    Routes: v.array(route),
    Tags: tags,
  }),
  NetworkAcls: objects({
    NetworkAclId: string,
    VpcId: string,
    IsDefault: flag,
    Associations: objects({ SubnetId: string }),
    Entries: v.array(
      v.object({
        RuleNumber: v.number(),
        Egress: v.boolean(),
        RuleAction: v.picklist(['allow', 'deny']),
        Protocol: string,
        PortRange: object({ From: integer, To: integer }),
        CidrBlock: address,
        Ipv6CidrBlock: address,
      }),
    ),
    Tags: tags,
  }),
  SecurityGroups: objects({
    GroupId: string,
    GroupName: text,
    VpcId: text,
    IpPermissions: permissions,
    IpPermissionsEgress: permissions,
    Tags: tags,
  }),
  NatGateways: objects({
    NatGatewayId: string,
    VpcId: text,
    SubnetId: text,
    State: text,
    ConnectivityType: text,
    RouteTableId: text,
    NatGatewayAddresses: objects({ PrivateIp: address, PublicIp: address }),
  }),
  InternetGateways: objects({
    InternetGatewayId: string,
    Attachments: objects({ VpcId: string, State: text }),
  }),
  VpnGateways: objects({
    VpnGatewayId: string,
    State: text,
    VpcAttachments: objects({ VpcId: string, State: text }),
  }),
  VpcEndpoints: objects({
    VpcEndpointId: string,
    VpcId: string,
    VpcEndpointType: text,
    ServiceName: text,
    State: text,
    PrivateDnsEnabled: flag,
    DnsOptions: object({ PrivateDnsOnlyForInboundResolverEndpoint: flag }),
    SubnetIds: list(string),
    RouteTableIds: list(string),
    NetworkInterfaceIds: list(string),
    Groups: groups,
    PolicyDocument: v.nullish(string),
    Tags: tags,
  }),
  NetworkInterfaces: objects({
    NetworkInterfaceId: string,
    VpcId: text,
    SubnetId: string,
    InterfaceType: text,
    Description: text,
    PrivateIpAddress: address,
    Association: publicAddress,
    PrivateIpAddresses: objects({ PrivateIpAddress: range, Association: publicAddress }),
    Ipv4Prefixes: objects({ Ipv4Prefix: range }),
    Ipv6Addresses: objects({ Ipv6Address: range }),
    Ipv6Prefixes: objects({ Ipv6Prefix: range }),
    Groups: groups,
    TagSet: tags,
  }),
  PrefixLists: objects({ PrefixListId: string, PrefixListName: text, MaxEntries: integer, Cidrs: list(range) }),
  ServiceDetails: objects({
    ServiceName: string,
    ServiceType: objects({ ServiceType: string }),
    AvailabilityZones: list(string),
  }),
  InstanceTypes: objects({
    InstanceType: string,
    ProcessorInfo: object({ SupportedArchitectures: list(string) }),
    VCpuInfo: object({ DefaultVCpus: integer }),
    NetworkInfo: object({ MaximumNetworkInterfaces: integer, Ipv4AddressesPerInterface: integer }),
  }),
  InstanceTypeOfferings: objects({ InstanceType: string, LocationType: text, Location: string }),
};

export const collectionSchemas = { ...ownSchemas, ...beyondSchemas };

export const snapshotSchema = v.object({
  SnapshotVersion: integer,
  Region: text,
  /** The VPC whose hosted zones and Resolver rules are listed. */
  TakenFor: text,
  /** Sections that are there for other VPCs, and say nothing of this one. */
  UnreadSections: objects({ VpcId: string, Sections: v.array(string) }),
  ...collectionSchemas,
});

export type Snapshot = v.InferOutput<typeof snapshotSchema>;
export type SnapshotKey = keyof typeof collectionSchemas;
export type Described<K extends SnapshotKey> = NonNullable<Snapshot[K]>[number];

export const SNAPSHOT_KEYS = Object.keys(collectionSchemas) as SnapshotKey[];

/** Those that describe the VPC itself. */
export const OWN_KEYS = Object.keys(ownSchemas) as SnapshotKey[];
