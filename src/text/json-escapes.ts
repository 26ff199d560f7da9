/** One UTF-16 unit as JSON and the shell spell it: `\u003c`. */
export function unicodeEscape(unit: string): string {
  return `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`;
}

/** A JSON string as Go writes it, safe for HTML. Terraform, kro and the controllers all use Go's encoder. */
export function goQuoted(text: string): string {
  return JSON.stringify(text).replace(/[<>&\u2028\u2029]/g, unicodeEscape);
}

/** A JSON string as Python writes it, in printable ASCII. */
export function pythonQuoted(text: string): string {
  return JSON.stringify(text).replace(/[\u007f-\uffff]/g, unicodeEscape);
}
