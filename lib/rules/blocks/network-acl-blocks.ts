import { isCallers, stopsOf } from '../../analysis/flows/stops';
import { LAST_RULE_NUMBER } from '../../analysis/reach/acls';
import { AclBlock } from '../../analysis/reach/hop';
import { AWS_REPLY_PORTS } from '../../analysis/reach/site';
import { familyOf, parseRanges, toCidrs } from '../../base/addresses';
import { groupBy, unique } from '../../base/collections';
import { compare, merge, sizeOf, Span, subtract } from '../../base/spans';
import { describeTraffic, includesTraffic, protocolNumberOf, Traffic } from '../../base/traffic';
import { listOf } from '../../base/wording';
import { Acl, Direction } from '../../model/filters';
import { Vpc } from '../../model/vpc';
import { consequences } from '../consequences';
import { ec2, isIpv6 } from '../ec2-commands';
import { forOwnerOf, vpcOf } from '../owners';
import { Fault, Rule } from '../rule';
import { ec2Resource, existsIn, Proposal, proposing } from '../template-resources';

// An ACL holds 20 rules a direction by default, so a long list of blocks is asked for as one.
const MAX_BLOCKS = 6;

interface MissingEntry {
  readonly direction: Direction;
  readonly traffic: Traffic;
  readonly cidr: string;
  /** It must come before this rule. */
  readonly before?: number;
}

type NumberedEntry = MissingEntry & { readonly number: number };

export const networkAclBlocks: Rule = {
  id: 'network-acl-blocks',
  severities: ['error', 'warning'],
  summary: 'A network ACL drops a flow or its replies. A warning if the cluster comes up without that flow.',
  *check({ flows, vpc: own }) {
    for (const [acl, stops] of groupBy(stopsOf(flows, 'network-acl'), ({ block }) => block.acl)) {
      const vpc = vpcOf(stops[0], own);
      const missing = missingEntries(stops.map(({ block }) => block));
      const reasons = unique(stops.map(({ hop }) => hop.detail())).slice(0, 3);
      const stateless = stops.some(({ block }) => block.isReply)
        ? ' ACLs are stateless, so replies need rules of their own.'
        : '';
      yield forOwnerOf(vpc, own, {
        ...consequences(stops),
        detail: `${reasons.map((reason) => `${reason}.`).join(' ')}${stateless}`,
        ...repair(
          vpc,
          acl,
          missing,
          stops.every(({ flow }) => isCallers(flow)),
        ),
      });
    }
  },
};

function repair(
  vpc: Vpc,
  acl: Acl,
  missing: readonly MissingEntry[],
  isForCallers: boolean,
): Pick<Fault, 'fix' | 'commands'> {
  const entries = numbered(acl, missing);
  if (entries && existsIn(vpc, acl.id)) {
    const fix = {
      library: 'Narrow allowFrom to the ranges that the ACL passes. Or, if it should pass these too:',
      cloudformation:
        'Narrow the SecurityGroupIngress that admits these callers to the ranges that the ACL passes. Or, if it should pass these too:',
    };
    return { fix: isForCallers ? fix : undefined, commands: entries.map((entry) => toCommand(vpc, acl, entry)) };
  }
  const inWords = ({ direction, traffic, cidr, before }: MissingEntry) =>
    `${describeTraffic(traffic)} ${direction === 'ingress' ? 'in from' : 'out to'} ${cidr}${before ? ` ahead of rule ${before}` : ''}`;
  const wanted = listOf(missing.map(inWords), Infinity);
  const renumber = `Renumber the entries of ${acl.id} as needed, and allow ${wanted}.`;
  if (!entries) return { fix: renumber };
  const resources = entries.map((entry) => toResource(vpc, acl, entry));
  return { fix: { library: renumber, ...proposing(`In ${acl.id}, allow ${wanted}:`, resources) } };
}

function missingEntries(blocks: readonly AclBlock[]): MissingEntry[] {
  const widened = blocks.map((block) =>
    block.isReply ? { ...block, traffic: { ...block.traffic, ports: AWS_REPLY_PORTS } } : block,
  );
  const wants = [
    ...groupBy(
      widened,
      ({ direction, traffic, peer }) => `${direction} ${describeTraffic(traffic)} ${peer.inside} ${peer.service}`,
    ).values(),
  ].map((alike) => ({
    ...alike[0],
    ranges: merge(alike.flatMap(({ peer }) => peer.ranges)),
    before: Math.min(...alike.map(({ ruleNumber }) => ruleNumber ?? Infinity)),
  }));
  // The widest first, so that each asks only for what those before it leave out.
  wants.sort(
    (a, b) =>
      compare(sizeOf([b.traffic.ports]), sizeOf([a.traffic.ports])) || compare(sizeOf(b.ranges), sizeOf(a.ranges)),
  );
  const entries: MissingEntry[] = [];
  for (const { direction, traffic, ranges, before } of wants) {
    const earlier = entries.filter(
      (entry) =>
        entry.direction === direction &&
        (entry.before ?? Infinity) <= before &&
        includesTraffic(entry.traffic, traffic),
    );
    const rest = subtract(ranges, parseRanges(...earlier.map(({ cidr }) => cidr)));
    entries.push(
      ...blocksFor(rest).map((cidr) => ({
        direction,
        traffic,
        cidr,
        before: before === Infinity ? undefined : before,
      })),
    );
  }
  return entries;
}

/** The ranges' own blocks if they are few, or else the one block that holds them all. */
function blocksFor(ranges: readonly Span[]): string[] {
  return [...groupBy(ranges, familyOf).values()].flatMap((family) => {
    const cidrs = toCidrs(family);
    if (cidrs.length <= MAX_BLOCKS) return cidrs;
    const hostMask = (1n << BigInt((family[0].first ^ family[family.length - 1].last).toString(2).length)) - 1n;
    return toCidrs([{ first: family[0].first & ~hostMask, last: family[0].first | hostMask }]);
  });
}

/** Undefined if no rule number is free where one is needed. */
function numbered(acl: Acl, missing: readonly MissingEntry[]): NumberedEntry[] | undefined {
  const taken = new Set(acl.entries.map(({ direction, number }) => `${direction} ${number}`));
  const entries: NumberedEntry[] = [];
  for (const wanted of missing) {
    const { direction, before } = wanted;
    const numbers = acl.entries.filter((entry) => entry.direction === direction && entry.number <= LAST_RULE_NUMBER);
    const last = Math.max(90, ...numbers.map(({ number }) => number));
    let number = Math.min(before ? before - 1 : last + 10 * missing.length, LAST_RULE_NUMBER);
    while (taken.has(`${direction} ${number}`)) number--;
    if (number < 1) return undefined;
    taken.add(`${direction} ${number}`);
    entries.push({ ...wanted, number });
  }
  return entries;
}

function toCommand(vpc: Vpc, acl: Acl, { direction, traffic, cidr, number }: NumberedEntry): string {
  return ec2(
    vpc,
    'create-network-acl-entry',
    ...['--network-acl-id', acl.id, `--${direction}`, '--rule-number', number, '--rule-action', 'allow'],
    ...['--protocol', traffic.protocol, '--port-range', `From=${traffic.ports.first},To=${traffic.ports.last}`],
    ...[isIpv6(cidr) ? '--ipv6-cidr-block' : '--cidr-block', cidr],
  );
}

function toResource(vpc: Vpc, acl: Acl, { direction, traffic, cidr, number }: NumberedEntry): Proposal {
  return ec2Resource('NetworkAclEntry', {
    // A planned VPC's default ACL is kept under the attribute that gives its id.
    NetworkAclId: [...vpc.acls].find(([, each]) => each === acl)?.[0] ?? acl.id,
    RuleNumber: number,
    Egress: direction === 'egress',
    RuleAction: 'allow',
    Protocol: protocolNumberOf(traffic),
    PortRange: { From: Number(traffic.ports.first), To: Number(traffic.ports.last) },
    [isIpv6(cidr) ? 'Ipv6CidrBlock' : 'CidrBlock']: cidr,
  });
}
