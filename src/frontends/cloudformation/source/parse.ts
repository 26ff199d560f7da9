import { InputError } from '../../../model/diagnostic.js';
import type { Findings } from '../findings.js';
import { parseJson } from './parse-json.js';
import { parseYaml } from './parse-yaml.js';
import type { Syntax } from './syntax.js';

const FLATTENED = /^Type:[ \t]*["']?\w+::|\bResources:[ \t]+\w+:[ \t]+Type:/m;

/** CloudFormation goes by the content, not the extension. Throws an `InputError` that never quotes the text. */
export function parseSyntax(file: string, text: string, findings: Findings): Syntax {
  if (/^\s*\{\s*["/]/.test(text)) {
    try {
      return parseJson(file, text, findings);
    } catch (error) {
      if (!/\.ya?ml$/i.test(file)) throw error;
    }
  }
  return parseYaml(file, text, findings);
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
