import { BlockList, isIPv6 } from 'node:net'
import { networkInterfaces } from 'node:os'

/** This host, private and carrier networks, link-local, multicast and reserved addresses. */
const NOT_PUBLIC_IPV4 = [
  '0.0.0.0/8',
  '10.0.0.0/8',
  '100.64.0.0/10',
  '127.0.0.0/8',
  '169.254.0.0/16',
  '172.16.0.0/12',
  '192.0.0.0/24',
  '192.168.0.0/16',
  '198.18.0.0/15',
  '224.0.0.0/3',
]
/** Teredo and 6to4, which hold an IPv4 address of any kind. */
const IPV6_TUNNELS = ['2001::/32', '2002::/16']
const GLOBAL_IPV6 = ['2000::/3']

/** Whether an address is on the internet, and is neither this computer's nor a neighbour's. */
export function isPublicAddress(address: string, ownNetworks: string[] = networks()): boolean {
  const isIn = (subnets: string[]): boolean => listOf(subnets).check(address, familyOf(address))
  if (isIPv6(address) && !isIn(GLOBAL_IPV6)) return false
  return !isIn([...NOT_PUBLIC_IPV4, ...IPV6_TUNNELS, ...ownNetworks])
}

/** Asked each time, since a laptop moves between networks. */
function networks(): string[] {
  const addresses = Object.values(networkInterfaces()).flatMap((list) => list ?? [])
  return addresses.flatMap(({ cidr }) => cidr ?? [])
}

function listOf(subnets: string[]): BlockList {
  const list = new BlockList()
  for (const subnet of subnets) {
    const [network = '', prefix] = subnet.split('/')
    list.addSubnet(network, Number(prefix), familyOf(network))
  }
  return list
}

const familyOf = (address: string): 'ipv4' | 'ipv6' => (isIPv6(address) ? 'ipv6' : 'ipv4')
