const UTF_8 = new TextDecoder();

/** Decodes UTF-8, or UTF-16 as PowerShell's redirection writes it, and drops the byte order mark. */
export function decodeText(bytes: Uint8Array): string {
  return decoderFor(bytes).decode(bytes);
}

function decoderFor([first, second]: Uint8Array): typeof UTF_8 {
  if (first === 0xff && second === 0xfe) return new TextDecoder('utf-16le');
  return first === 0xfe && second === 0xff ? new TextDecoder('utf-16be') : UTF_8;
}
