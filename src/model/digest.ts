import { createHash } from 'node:crypto';

export function digestOf(content: string | Uint8Array): string {
  return `sha256:${createHash('sha256').update(content).digest('hex')}`;
}

/** The same whichever line ends git checked the file out with. */
export function sourceDigestOf(bytes: Buffer): string {
  const withLf = bytes.includes('\r\n')
    ? Buffer.from(bytes.toString('latin1').replaceAll('\r\n', '\n'), 'latin1')
    : bytes;
  return digestOf(withLf);
}
