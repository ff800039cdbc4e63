import { capture, split, Text } from '../base/text';
import { derive, isKnown, Value } from '../base/value';

/** The proxy that a node or a function is told to use. */
export interface Proxy {
  readonly host: Text;
  readonly port: Value<number>;
  readonly bypass: readonly string[];
}

export function parseProxy(url: Text | undefined, bypass: Text = ''): Proxy | undefined {
  const [, scheme, host, port] = capture(url, /^(?:(https?):\/\/)?(?:[^@/]*@)?(\[[^\]]+\]|[^:/]+)(?::(\d+))?/);
  if (host === undefined) return undefined;
  // What is not known may hold a port.
  const usualPort = derive(host, () => (scheme === 'https' ? 443 : 80));
  return {
    host,
    port: port === undefined ? usualPort : Number(port),
    bypass: split(bypass, /[\s,"']+/)
      .filter(isKnown)
      .filter(Boolean),
  };
}

/** Reads a NodeConfig's environment, Bottlerocket's settings or a script's exports. */
export function proxyIn(userData: Text | undefined): Proxy | undefined {
  const [, url] = capture(userData, /https[_-]proxy['"]?\s*[:=,]\s*['"]?([^\s'"]+)/i);
  if (url === undefined) return undefined;
  const [, list, line] = capture(userData, /no[_-]proxy['"]?\s*[:=,]\s*(?:\[([^]*?)\]\s*$|(.*))/im);
  return parseProxy(url, list ?? line);
}

export function bypasses({ bypass }: Proxy, host: Text): boolean {
  const dotted = (name: string) => `.${name.replace(/^\*?\./, '')}`;
  return bypass.some((entry) => entry === '*' || dotted(String(host)).endsWith(dotted(entry)));
}
