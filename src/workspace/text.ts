import { InputError } from '../model/diagnostic.js';

/** Decodes UTF-8, or UTF-16 as PowerShell's redirection writes it, and drops the byte order mark. */
export function decodeText(bytes: Uint8Array): string {
  return new TextDecoder(encodingOf(bytes)).decode(bytes);
}

/** For text whose values may reach a manifest, where a replaced byte would change them. Throws an `InputError`. */
export function decodeExactly(bytes: Uint8Array, file: string): string {
  try {
    return new TextDecoder(encodingOf(bytes), { fatal: true }).decode(bytes);
  } catch (error) {
    if (!(error instanceof TypeError)) throw error;
    const [before = ''] = decodeText(bytes).split('\uFFFD', 1);
    throw new InputError({
      code: 'invalid-encoding',
      message: `${file} is not valid ${encodingOf(bytes).toUpperCase()}.`,
      remedy: 'Save it as UTF-8. If it is encrypted, decrypt it first.',
      at: { file, line: before.split('\n').length },
    });
  }
}

function encodingOf([first, second]: Uint8Array): string {
  if (first === 0xff && second === 0xfe) return 'utf-16le';
  return first === 0xfe && second === 0xff ? 'utf-16be' : 'utf-8';
}
