import ipaddr from 'ipaddr.js';
import { EvaluationError } from './call.js';

/** A run of addresses. A single address is a block whose prefix is as long as its width. */
interface Block {
  readonly first: bigint;
  readonly prefix: number;
  readonly width: 32 | 128;
}

/** The subnet numbered `index` among those whose prefix is `newBits` longer than the given one. */
export function subnetOf(cidr: string, newBits: number, index: number | bigint): string {
  const subnet = narrowed(parseBlock(cidr), newBits);
  if (index < 0 || BigInt(index) >> BigInt(newBits) > 0n) {
    throw new EvaluationError(`extending ${cidr} by ${newBits} bits leaves no room for a subnet numbered ${index}`);
  }
  return blockText({ ...subnet, first: subnet.first + BigInt(index) * sizeOf(subnet) });
}

/** One subnet for each prefix extension, each at the first aligned address after the one before. */
export function consecutiveSubnets(cidr: string, extensions: readonly number[]): string[] {
  const block = parseBlock(cidr);
  let next = block.first;
  return extensions.map((newBits) => {
    if (newBits < 1) throw new EvaluationError('a subnet must extend the prefix by at least one bit');
    const subnet = narrowed(block, newBits);
    const size = sizeOf(subnet);
    const first = ((next + size - 1n) / size) * size;
    next = first + size;
    if (next > block.first + sizeOf(block)) {
      throw new EvaluationError(`${cidr} has no room left for a subnet with a prefix of ${subnet.prefix} bits`);
    }
    return blockText({ ...subnet, first });
  });
}

/** A negative index counts back from the end of the block. */
export function hostOf(cidr: string, index: bigint): string {
  const block = parseBlock(cidr);
  const offset = index < 0n ? sizeOf(block) + index : index;
  if (offset < 0n || offset >= sizeOf(block)) throw new EvaluationError(`${cidr} has no host numbered ${index}`);
  return addressText(block.first + offset, block.width);
}

export function netmaskOf(cidr: string): string {
  const block = parseBlock(cidr);
  if (block.width !== 32) throw new EvaluationError(`${cidr} is an IPv6 block, which has no netmask`);
  return addressText((1n << 32n) - sizeOf(block), 32);
}

export function blockContains(cidr: string, addressOrCidr: string): boolean {
  const outer = parseBlock(cidr);
  const inner = addressOrCidr.includes('/') ? parseBlock(addressOrCidr) : parseAddress(addressOrCidr);
  if (outer.width !== inner.width) throw new EvaluationError(`${cidr} and ${addressOrCidr} are of different families`);
  return inner.first >= outer.first && inner.first + sizeOf(inner) <= outer.first + sizeOf(outer);
}

function sizeOf({ width, prefix }: Block): bigint {
  return 1n << BigInt(width - prefix);
}

function narrowed(block: Block, newBits: number): Block {
  if (newBits < 0 || block.prefix + newBits > block.width) {
    throw new EvaluationError(`a prefix of ${block.prefix} bits cannot be extended by ${newBits}`);
  }
  return { ...block, prefix: block.prefix + newBits };
}

function parseBlock(cidr: string): Block {
  const [, address, prefix] = /^([^/]+)\/(\d+)$/.exec(cidr) ?? [];
  const block = address === undefined ? undefined : { ...parseAddress(address), prefix: Number(prefix) };
  if (!block || block.prefix > block.width) throw new EvaluationError(`"${cidr}" is not a CIDR block`);
  return { ...block, first: block.first - (block.first % sizeOf(block)) };
}

function parseAddress(text: string): Block {
  // Terraform reads a leading zero as decimal, where ipaddr.js would read octal.
  const octets = /^\d+(\.\d+){3}$/.test(text) ? text.split('.').map(Number) : undefined;
  if (octets?.every((octet) => octet <= 255)) return { first: fromBytes(octets), prefix: 32, width: 32 };
  if (text.includes('%') || !ipaddr.IPv6.isValid(text)) throw new EvaluationError(`"${text}" is not an IP address`);
  return { first: fromBytes(ipaddr.IPv6.parse(text).toByteArray()), prefix: 128, width: 128 };
}

function fromBytes(bytes: readonly number[]): bigint {
  return BigInt(`0x${Buffer.from(bytes).toString('hex')}`);
}

function addressText(address: bigint, width: Block['width']): string {
  const bytes = Buffer.from(address.toString(16).padStart(width / 4, '0'), 'hex');
  const parsed = ipaddr.fromByteArray([...bytes]);
  return parsed instanceof ipaddr.IPv6 ? parsed.toRFC5952String() : parsed.toString();
}

function blockText(block: Block): string {
  return `${addressText(block.first, block.width)}/${block.prefix}`;
}
