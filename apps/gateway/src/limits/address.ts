import { BlockList, isIP } from 'node:net';
import { SetupError } from '#store/setup-error';

export type AddressTest = (address: string) => boolean;

const familyOf = (address: string): 'ipv4' | 'ipv6' => (isIP(address) === 4 ? 'ipv4' : 'ipv6');

export function isLoopback(host: string): boolean {
  return /^(?:localhost|\[?::1]?|(?:::ffff:)?127(?:\.\d+){3})$/i.test(host);
}

/** Reads addresses and CIDR ranges. Throws a `SetupError` that names the setting. */
export function addressRanges(setting: string, ranges: readonly string[]): AddressTest {
  const list = new BlockList();
  for (const range of ranges) {
    const [, address = '', bits] = /^([^/]+)(?:\/(\d{1,3}))?$/.exec(range) ?? [];
    try {
      if (bits === undefined) list.addAddress(address, familyOf(address));
      else list.addSubnet(address, Number(bits), familyOf(address));
    } catch {
      throw new SetupError(`${setting} must list IP addresses or CIDR ranges, not ${JSON.stringify(range)}`);
    }
  }
  return (address) => isIP(address) !== 0 && list.check(address, familyOf(address));
}

/** The nearest hop that is not a trusted proxy. What comes before it in the header is the client's to invent. */
export function clientAddress(peer: string, forwardedFor: string | undefined, isProxy: AddressTest): string {
  const hops = forwardedFor?.split(',') ?? [];
  let address = peer;
  while (hops.length > 0 && isProxy(address)) {
    // Some proxies add the client's port.
    const hop = (hops.pop() ?? '').trim().replace(/^\[(.+)](?::\d+)?$|^([\d.]+):\d+$/, '$1$2');
    if (isIP(hop) === 0) break;
    address = hop;
  }
  return address;
}

/** What limits are counted by: an IPv4 address, or the /64 that one IPv6 subscriber gets. */
export function networkOf(address: string): string {
  if (isIP(address) !== 6) return address;
  const canonical = new URL(`http://[${address.replace(/%.*/, '')}]`).hostname.slice(1, -1);
  const [head = [], tail = []] = canonical.split('::').map((part) => (part === '' ? [] : part.split(':')));
  const groups = [...head, ...Array<string>(8 - head.length - tail.length).fill('0'), ...tail];
  if (groups.slice(0, 6).join(':') !== '0:0:0:0:0:ffff') return `${groups.slice(0, 4).join(':')}::/64`;
  const low = groups.slice(6).map((group) => parseInt(group, 16));
  return low.flatMap((group) => [group >> 8, group & 255]).join('.');
}
