import { fromByteArray, IPv6 } from 'ipaddr.js';

/** The address's 128 bits, or undefined if the text is none. */
export function ipv6Bits(text: string): bigint | undefined {
  if (!IPv6.isValid(text)) return undefined;
  return IPv6.parse(text)
    .toByteArray()
    .reduce((total, byte) => (total << 8n) | BigInt(byte), 0n);
}

export function ipv6Text(bits: bigint): string {
  return fromByteArray(
    Array.from({ length: 16 }, (_, index) => Number((bits >> BigInt(120 - 8 * index)) & 0xffn)),
  ).toString();
}
