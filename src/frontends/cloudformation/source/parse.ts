import { InputError } from '../../../model/diagnostic.js';
import type { Findings } from '../findings.js';
import { parseJson } from './parse-json.js';
import { parseYaml } from './parse-yaml.js';
import type { Syntax } from './syntax.js';

const FLATTENED = /^Type:[ \t]*["']?\w+::|\bResources:[ \t]+\w+:[ \t]+Type:/m;

/** CloudFormation goes by the content, not the extension. Throws an `InputError` that never quotes the text. */
export function parseSyntax(file: string, text: string, findings: Findings): Syntax {
  if (/^\{\s*["/]/.test(afterComments(text))) {
    try {
      return parseJson(file, text, findings);
    } catch (error) {
      if (!/\.ya?ml$/i.test(file)) throw error;
    }
  }
  return parseYaml(file, text, findings);
}

/** The text from its first token on, if it were JSON with comments. */
export function afterComments(text: string): string {
  return text.replace(/^(?:\s+|\/\/.*|\/\*[\s\S]*?\*\/)*/, '');
}

/** YAML may take the markers for text, and the template then for some other file. */
export function checkMerged(file: string, text: string): void {
  const marker = /^<{7} .*\r?\n[\s\S]*?^>{7} /m.exec(text);
  if (!marker) return;
  throw new InputError({
    code: 'merge-conflict',
    message: `${file} has a merge conflict marker.`,
    remedy: 'Finish the merge.',
    at: { file, line: text.slice(0, marker.index).split('\n').length },
  });
}

/** Text copied from a web page or a chat may still parse, as something else, so this is checked first. */
export function checkIndentation(file: string, text: string): void {
  const match = FLATTENED.exec(text);
  if (!match || !/\bResources:\s*?(\n[^\s#]|[ \t]\w)/.test(text)) return;
  throw new InputError({
    code: 'lost-indentation',
    message: `${file} has lost its indentation, as happens when a template is pasted, so its structure is gone.`,
    remedy: 'Copy it again from the raw file, or fetch it with `aws cloudformation get-template`.',
    at: { file, line: text.slice(0, match.index).split('\n').length },
  });
}
