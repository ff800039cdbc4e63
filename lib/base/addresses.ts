import { intersect, merge, sizeOf, Span, span, subtract } from './spans';
import { Text } from './text';
import { known } from './value';
import { listOf } from './wording';

// Both families share one number line, IPv6 far above IPv4, so that set arithmetic never mixes them.
const IPV6_START = 1n << 128n;

const OCTET = '(25[0-5]|2[0-4]\\d|1\\d\\d|[1-9]?\\d)';
const IPV4 = new RegExp(`^${OCTET}\\.${OCTET}\\.${OCTET}\\.${OCTET}(?:/(0?(?:3[0-2]|[0-2]?\\d)))?$`);

// eslint-disable-next-line @typescript-eslint/no-require-imports -- most networks have no IPv6
const ipv6 = (): typeof import('./parsers/ipv6-text') => require('./parsers/ipv6-text');

export type Family = 4 | 6;

/** An address or a CIDR block, or undefined if the text is neither. Host bits are ignored, as EC2 ignores them. */
export function parseRange(text: Text | undefined): Span | undefined {
  const plain = known(text) ?? '';
  return plain.includes(':') ? parseIpv6(plain) : parseIpv4(plain);
}

/** The same test, for a text that is not needed as a range yet. */
export function isRange(text: string): boolean {
  return IPV4.test(text) || parseIpv6(text) !== undefined;
}

// ipaddr.js takes ten times as long, and a transit gateway's table may hold ten thousand.
function parseIpv4(text: string): Span | undefined {
  const parts = IPV4.exec(text);
  if (!parts) return undefined;
  const value = ((Number(parts[1]) * 256 + Number(parts[2])) * 256 + Number(parts[3])) * 256 + Number(parts[4]);
  const size = 2 ** (32 - Number(parts[5] ?? 32));
  const first = value - (value % size);
  return span(first, first + size - 1);
}

function parseIpv6(text: string): Span | undefined {
  const [, address = '', prefix = 128] = /^([\da-f:.]+)(?:\/(\d{1,3}))?$/i.exec(text) ?? [];
  const bits = address && Number(prefix) <= 128 ? ipv6().ipv6Bits(address) : undefined;
  return bits === undefined ? undefined : ipv6Block(bits, Number(prefix));
}

function ipv6Block(bits: bigint, prefix: number): Span {
  const hostBits = BigInt(128 - prefix);
  const first = ((bits >> hostBits) << hostBits) + IPV6_START;
  return { first, last: first + (1n << hostBits) - 1n };
}

/** The ranges among `texts`. Whatever else is there, such as an unknown value, is left out. */
export function parseRanges(...texts: readonly (Text | undefined)[]): Span[] {
  return texts.flatMap((text) => parseRange(text) ?? []);
}

export function isCidr(text: string): boolean {
  return text.includes('/') && parseRange(text) !== undefined;
}

export function isIpv4Address(text: string): boolean {
  return IPV4.test(text) && !text.includes('/');
}

export function familyOf(range: Span): Family {
  return range.first >= IPV6_START ? 6 : 4;
}

export function inFamily(ranges: readonly Span[], family: Family): Span[] {
  return ranges.filter((range) => familyOf(range) === family);
}

export function formatAddress(address: bigint): string {
  if (address >= IPV6_START) return ipv6().ipv6Text(address);
  return [24n, 16n, 8n, 0n].map((shift) => (address >> shift) & 0xffn).join('.');
}

/** The fewest CIDR blocks that make up the set. */
export function toCidrs(ranges: readonly Span[]): string[] {
  const cidrs: string[] = [];
  for (const range of merge(ranges)) {
    const bits = familyOf(range) === 6 ? 128n : 32n;
    for (let { first } = range; first <= range.last;) {
      let hostBits = 0n;
      while (hostBits < bits && first % (2n << hostBits) === 0n && first + (2n << hostBits) - 1n <= range.last)
        hostBits++;
      cidrs.push(`${formatAddress(first)}/${bits - hostBits}`);
      first += 1n << hostBits;
    }
  }
  return cidrs;
}

export function describeRanges(ranges: readonly Span[]): string {
  return listOf(toCidrs(ranges), 4);
}

export const ANYWHERE: Record<Family, Span[]> = { 4: parseRanges('0.0.0.0/0'), 6: [ipv6Block(0n, 0)] };

export const RFC_1918 = parseRanges('10.0.0.0/8', '172.16.0.0/12', '192.168.0.0/16');

const NOT_ROUTED = parseRanges('0.0.0.0/8', '100.64.0.0/10', '127.0.0.0/8', '169.254.0.0/16', '224.0.0.0/3');

/** 2000::/3 */
const GLOBAL_UNICAST = ipv6Block(0x2000n << 112n, 3);

/** What the internet routes. */
export const PUBLIC = [...subtract(ANYWHERE[4], [...RFC_1918, ...NOT_ROUTED]), GLOBAL_UNICAST];

export function publicPart(ranges: readonly Span[]): Span[] {
  return intersect(ranges, PUBLIC);
}

/** AWS keeps the first four addresses of every subnet, and the last. */
export function reservedAddresses(subnet: Span): Span[] {
  return [
    { first: subnet.first, last: subnet.first + 3n },
    { first: subnet.last, last: subnet.last },
  ];
}

/** Whether the ranges take in a quarter of the internet or more, in either family and in however many pieces. */
export function isWorld(ranges: readonly Span[]): boolean {
  return ([4, 6] as const).some((family) => {
    const internet = inFamily(PUBLIC, family);
    return sizeOf(intersect(internet, ranges)) * 4n >= sizeOf(internet);
  });
}
