import type { Json } from '../../model/json.js';
import { blocks, bullets, code, count, foldedIfLong, plain, table } from '../../text/markdown.js';
import { NONE, named, type PageInput, place } from './context.js';

const LONGEST_VALUE_SHOWN = 300;

export function driftAndAssumptions(input: PageInput): string {
  const { plan, diagnostics } = input;
  const rows = plan.objects.flatMap(({ resource, drift }) =>
    drift.map(({ path, source, deployed, harm }) => [
      named(input, resource),
      code(path),
      shown(source),
      shown(deployed),
      plain(harm),
    ]),
  );
  const header = ['Resource', 'Field', 'In the source', 'Deployed', 'From the source alone, ACK would'];
  const notes = diagnostics.filter(({ severity }) => severity === 'note');
  const assumptions = [...plan.assumptions, ...notes].map(({ message, at }) => `${plain(message)} ${place(at)}`.trim());
  if (rows.length + assumptions.length === 0) return NONE;

  return blocks(
    rows.length > 0 &&
      blocks(
        'What is deployed differs from the source here. The manifests follow what is deployed, as the evidence has it. ' +
          'If the code was applied since, gather that again, or ACK would bring the older values back.',
        foldedIfLong(rows.length, count(rows.length, 'difference'), table(header, rows)),
      ),
    assumptions.length > 0 &&
      blocks(
        'The result rests on these:',
        foldedIfLong(assumptions.length, count(assumptions.length, 'assumption'), bullets(assumptions)),
      ),
  );
}

function shown(json: Json | undefined): string {
  if (json === undefined) return 'nothing';
  const text = typeof json === 'string' && json !== '' ? json : JSON.stringify(json);
  return code(text.length > LONGEST_VALUE_SHOWN ? `${text.slice(0, LONGEST_VALUE_SHOWN)}…` : text);
}
