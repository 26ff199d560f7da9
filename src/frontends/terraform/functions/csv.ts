import { EvaluationError } from '../../../eval/call.js';
import { mapValue, type Value } from '../../../model/value.js';
import { checkCount, listResult, textResult } from './define.js';

export function decodeCsv(text: string): Value {
  const [header, ...rows] = readRows(text.replaceAll('\r\n', '\n'));
  if (!header) throw new EvaluationError('the CSV has no header line');
  if (new Set(header).size < header.length) throw new EvaluationError('the CSV names a column twice');
  return listResult(
    rows.map((row, index) => {
      if (row.length !== header.length) {
        throw new EvaluationError(`CSV row ${index + 2} has the wrong number of fields`);
      }
      return mapValue(header.map((name, column) => [name, textResult(row[column] ?? '')]));
    }),
  );
}

function readRows(text: string): string[][] {
  const field = /(?:"([^"]*(?:""[^"]*)*)"|([^",\n]*))(,|\n|$)/y;
  const rows: string[][] = [];
  let row: string[] = [];
  let count = 0;
  while (field.lastIndex < text.length || row.length > 0) {
    const match = field.exec(text);
    if (!match) throw new EvaluationError(`CSV row ${rows.length + 1} has a misplaced quote`);
    const [, quoted, bare = '', end] = match;
    checkCount(++count);
    row.push(quoted?.replaceAll('""', '"') ?? bare);
    if (end === ',') continue;
    const isBlankLine = row.length === 1 && quoted === undefined && bare === '';
    if (!isBlankLine) rows.push(row);
    row = [];
  }
  return rows;
}
