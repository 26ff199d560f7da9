import type { Event } from 'js-yaml';
import type { Span } from '../../../model/span.js';
import type { Value } from '../../../model/value.js';
import { parseYamlEvents, type YamlProblems, yamlDocuments, yamlFailure } from '../../yaml-values.js';
import { type Findings, overLimit } from '../findings.js';
import { invalidTemplate } from './problems.js';
import { repairYaml } from './repair.js';
import type { Syntax } from './syntax.js';

export function parseYaml(file: string, written: string, findings: Findings): Syntax {
  const problems: YamlProblems = { invalid: invalidTemplate, overLimit, report: (one) => findings.report(one) };
  const { text, events } = parseLeniently(file, written, problems);
  const at = { file, line: 1 };
  const [document, another] = yamlDocuments(file, text, events, problems, withTag);
  if (another) throw invalidTemplate('is not valid YAML (it holds several documents)', another.at ?? at);
  return document ? { ...document, at } : { is: 'null', at };
}

function parseLeniently(file: string, written: string, problems: YamlProblems): { text: string; events: Event[] } {
  const strict = parseYamlEvents(written);
  if (Array.isArray(strict)) return { text: written, events: strict };

  const text = repairYaml(written);
  const repaired = parseYamlEvents(text);
  if (Array.isArray(repaired)) return { text, events: repaired };
  throw yamlFailure(repaired, file, problems);
}

/** A short form such as `!Sub` becomes its long one. YAML's own tags start with `!!` or `!<`. */
function withTag(tag: string, value: Value, at: Span): Value {
  if (!/^![^!<]/.test(tag)) return value;
  const name = tag.slice(1);
  const key = /^(Ref$|Condition$|Rain::)/.test(name) ? name : `Fn::${name}`;
  return { is: 'map', entries: new Map([[key, value]]), at };
}
