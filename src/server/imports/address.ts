import ipaddr from 'ipaddr.js';

export type Range = ReturnType<typeof ipaddr.parseCIDR>;

/** All that IANA has handed out for use on the IPv6 internet. */
const globalUnicast = ipaddr.parseCIDR('2000::/3');
/** Azure's host agent has a public-looking address, which answers only from inside a virtual machine. */
const azureHost = '168.63.129.16';

/** Whether the server may download from an IP address: a public one, or one in a range that the app named. */
export function mayConnect(text: string, alsoAllow: Range[]): boolean {
  if (!ipaddr.isValid(text)) return false;
  // This turns an IPv4 address that is written as IPv6 back into IPv4.
  const address = ipaddr.process(text);
  const within = (range: Range) => address.kind() === range[0].kind() && address.match(range);
  if (alsoAllow.some(within)) return true;
  if (address.range() !== 'unicast') return false;
  return address.kind() === 'ipv4' ? address.toString() !== azureHost : within(globalUnicast);
}
