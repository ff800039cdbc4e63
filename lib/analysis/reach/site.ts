import { ANYWHERE, describeRanges, Family, inFamily, PUBLIC } from '../../base/addresses';
import { groupBy } from '../../base/collections';
import { intersect, merge, overlaps, span, Span, subtract } from '../../base/spans';
import { keyOf, known, Unknown, Value } from '../../base/value';
import { Id } from '../../model/part';
import { NetworkInterface, prefixListOf, Subnet, Vpc } from '../../model/vpc';

/** Source ports that Linux picks, and so the ports that replies come back to. */
const LINUX_REPLY_PORTS = span(32768, 60999);
/** The same for NAT gateways, load balancers, Lambda functions and the VPC CNI's source NAT. */
export const AWS_REPLY_PORTS = span(1024, 65535);

const INSTANCE_INTERFACES = ['interface', 'efa', 'trunk', 'branch'];
const UNLISTED_GROUPS = new Unknown('the groups of interfaces that the snapshot does not list');

/** One end of a flow: addresses that share a subnet and security groups. */
export interface Site {
  readonly label: string;
  readonly inside: boolean;
  /** Undefined outside the VPC, and for a subnet of which nothing is known. */
  readonly subnet?: Subnet;
  readonly ranges: readonly Span[];
  /** The site is at some of these addresses, not at all of them, so only a control that stops them all blocks it. */
  readonly somewhere?: boolean;
  /** Empty when no security group guards it. */
  readonly groupIds: readonly Id[];
  readonly hasPublicAddress?: boolean;
  readonly replyPorts: Span;
  /** The AWS service whose public addresses these are. */
  readonly service?: string;
  /** The names that are called there, which a firewall may see. */
  readonly hosts?: readonly string[];
  /** The clients whose addresses a load balancer preserves. Its targets' NACLs see those. */
  readonly clients?: Pick<Site, 'label' | 'ranges' | 'somewhere'>;
}

export interface Placement {
  readonly label: string;
  readonly subnetIds: readonly Id[];
  readonly groupIds: readonly Id[];
  readonly hasPublicAddress?: Value<boolean>;
  readonly replyPorts?: Span;
}

/** Interfaces that do not exist yet may take any address of their subnets. */
export function plannedSites(vpc: Vpc, placement: Placement, family: Family = 4): Site[] {
  return placement.subnetIds.map((id) => {
    const subnet = vpc.subnets.get(id);
    const [own, whole] = [inFamily(subnet?.ranges ?? [], family), inFamily(vpc.ranges, family)];
    return {
      label: placement.label,
      inside: true,
      subnet,
      ranges: [own, whole].find((ranges) => ranges.length > 0) ?? ANYWHERE[family],
      somewhere: own.length === 0,
      groupIds: placement.groupIds,
      hasPublicAddress: known(placement.hasPublicAddress) ?? known(subnet?.mapsPublicAddresses),
      replyPorts: placement.replyPorts ?? LINUX_REPLY_PORTS,
    };
  });
}

export function interfaceSite(
  vpc: Vpc,
  found: NetworkInterface,
  ranges: readonly Span[],
  label = String(found.id),
): Site {
  return {
    label,
    inside: true,
    subnet: vpc.subnets.get(found.subnetId),
    ranges,
    groupIds: found.groupIds,
    hasPublicAddress: found.publicAddresses.length > 0,
    replyPorts: INSTANCE_INTERFACES.includes(found.type) ? LINUX_REPLY_PORTS : AWS_REPLY_PORTS,
  };
}

export function outsideSite(label: string, ranges: readonly Span[]): Site {
  return { label, inside: false, ranges, groupIds: [], replyPorts: LINUX_REPLY_PORTS };
}

/** The ranges split by subnet, with no security groups. Addresses of the VPC that lie in no subnet are left out. */
export function rangeSites(vpc: Vpc, label: string, ranges: readonly Span[]): Site[] {
  const inside = [...vpc.subnets.values()].map((subnet) => ({
    ...outsideSite(label, intersect(ranges, subnet.ranges)),
    inside: true,
    subnet,
    hasPublicAddress: known(subnet.mapsPublicAddresses),
  }));
  const unplaced = vpc.listed.has('subnets') ? [] : intersect(ranges, vpc.ranges);
  return [
    ...inside,
    {
      ...outsideSite(
        label,
        subtract(
          unplaced,
          inside.flatMap((site) => site.ranges),
        ),
      ),
      inside: true,
    },
    outsideSite(label, subtract(ranges, vpc.ranges)),
  ].filter((site) => site.ranges.length > 0);
}

/** Like `rangeSites`, but an address that an interface holds is guarded by that interface's groups. */
export function occupiedSites(vpc: Vpc, ranges: readonly Span[]): Site[] {
  const held = vpc.interfaces
    .filter(({ addresses }) => addresses.some((address) => ranges.some((range) => overlaps(range, address))))
    .map((found) => interfaceSite(vpc, found, intersect(found.addresses, ranges)));
  const vacant = subtract(
    ranges,
    held.flatMap((site) => site.ranges),
  );
  const unlisted = {
    groupIds: [UNLISTED_GROUPS],
    hasPublicAddress: undefined,
  };
  return [
    ...held,
    ...rangeSites(vpc, '', vacant).map((site) => ({
      ...site,
      label: describeRanges(site.ranges),
      ...(site.inside && !vpc.listed.has('interfaces') ? unlisted : {}),
    })),
  ];
}

/** An AWS service, or any other host, at public addresses that are not known in advance. */
export function internetSite(vpc: Vpc, label: string, service?: string): Site {
  const own = service === undefined ? undefined : known(prefixListOf(vpc, service)?.ranges);
  if (own?.length) return { ...outsideSite(label, inFamily(own, 4)), service };
  const othersOwn = [...vpc.prefixLists.values()].flatMap((list) => (list.service ? (known(list.ranges) ?? []) : []));
  const ranges = subtract(inFamily(PUBLIC, 4), [...othersOwn, ...vpc.ranges]);
  return { ...outsideSite(label, ranges), somewhere: true, service: service ?? 'internet' };
}

/** Joins sites that are alike in what `traitsOf` gives, so that a control is judged once for all of them. */
export function joinSites(sites: readonly Site[], traitsOf: (site: Site) => unknown[]): Site[] {
  if (sites.length < 2) return [...sites];
  const groups = groupBy(sites, (site) => keyOf(...traitsOf(site), Boolean(site.somewhere), site.service));
  return [...groups.values()].map((alike) =>
    alike.length === 1 ? alike[0] : { ...alike[0], ranges: merge(alike.flatMap((site) => site.ranges)) },
  );
}

export function describeSite(site: Site): string {
  return site.somewhere || site.service ? site.label : describeRanges(site.ranges);
}
