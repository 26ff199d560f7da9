import { unicodeEscape } from './json-escapes.js';

/** One shell word that stays text, whatever it holds. */
export function shellWord(text: string): string {
  if (/^[\w@%+=:,./-]+$/.test(text)) return text;
  // biome-ignore lint/suspicious/noControlCharactersInRegex: a line break would end the comment that holds a command
  const control = /[\x00-\x1f\x7f\x85\u2028\u2029]/g;
  if (!control.test(text)) return `'${text.replaceAll("'", "'\\''")}'`;
  const escaped = text.replace(/[\\']/g, '\\$&');
  return `$'${escaped.replace(control, unicodeEscape)}'`;
}

/** The commands that make a folder which git ignores. They are two, since `set -e` overlooks a failure before `&&`. */
export function makeIgnoredFolder(folder: string): string[] {
  return [`mkdir -p ${shellWord(folder)}`, `echo '*' > ${shellWord(`${folder}/.gitignore`)}`];
}

export function awsCommand(args: readonly string[], region: string | undefined): string {
  return ['aws', ...args, ...(region === undefined ? [] : ['--region', region])].map(shellWord).join(' ');
}
