import { readFileSync } from 'node:fs';
import path from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { type FileEdit, spliced } from '../../src/decommission/patch/edit.js';
import { patchText } from '../../src/decommission/patch/format.js';
import { Repository } from '../../src/decommission/patch/repository.js';
import { sealed } from '../../src/workspace/seal.js';
import { Workspace } from '../../src/workspace/workspace.js';
import { project } from '../support/project.js';
import { git, hasGit } from './git.js';

const patchOf = (folder: string, edits: FileEdit[]) =>
  sealed('x.patch', patchText(['A note\n--- a/x'], edits, new Repository(new Workspace(folder))));
const read = (folder: string, file: string) => readFileSync(path.join(folder, file), 'utf8');

const TEXT = fc.array(fc.constantFrom('a', 'é', '😀', '}\n', '\n', 'line\n'), { maxLength: 60, size: 'max' });
const EDIT = fc
  .tuple(TEXT, fc.array(fc.tuple(fc.nat(12), fc.nat(5), TEXT), { minLength: 1, maxLength: 4 }), fc.nat(40))
  .map(([parts, cuts, secretLine]) => {
    let position = 0;
    const offsetAfter = (step: number) => {
      position += step;
      return parts.slice(0, position).join('').length;
    };
    const splices = cuts.map(([gap, length, text]) => ({
      start: offsetAfter(gap),
      end: offsetAfter(length),
      text: `${text.slice(0, 3).join('')}new${text.at(3) ?? ''}`,
    }));
    return { before: parts.join(''), splices, secretLines: new Set([secretLine]) };
  });

describe.skipIf(!hasGit)('git applies a patch', () => {
  test('to the text that the splices give, in place and as a copy, as text and as a delta', () => {
    const edits = fc.sample(EDIT, { numRuns: 300, seed: 1 }).map((edit, index) => ({
      ...edit,
      from: `f "${index}" é.tf`,
      file: index % 2 ? `f "${index}" é.tf` : `copies/${index}.tf`,
    }));
    const folder = project(Object.fromEntries(edits.map(({ from, before }) => [from, before])));
    const patch = patchOf(folder, edits);
    expect(patch.match(/^GIT binary patch/gm)?.length).toBeGreaterThan(30);
    expect(patch.match(/^@@/gm)?.length).toBeGreaterThan(100);
    git(folder, ['apply'], patch);
    for (const { file, before, splices } of edits) expect(read(folder, file)).toBe(spliced(before, splices));
  });

  test('from a folder below the top of the repository, to CRLF and after a byte order mark', () => {
    const top = project({ 'infra/main.tf': '\uFEFFone\r\ntwo\r\nthree\r\n' });
    git(top, ['init', '-q']);
    const folder = path.join(top, 'infra');
    const text = new Repository(new Workspace(folder)).read('main.tf');
    const patch = patchOf(folder, [
      { file: 'main.tf', from: 'main.tf', before: '', ...text, splices: [{ start: 0, end: 4, text: '' }] },
      { file: 'copy.tf', from: 'main.tf', before: '', ...text, splices: [] },
      { file: 'new.tf', from: undefined, before: '', splices: [{ start: 0, end: 0, text: 'new\n' }] },
    ]);
    git(folder, ['apply', '--ignore-whitespace'], patch);
    expect(read(folder, 'main.tf').replaceAll('\r', '')).toBe('\uFEFFtwo\nthree\n');
    expect(read(folder, 'copy.tf')).toContain('one');
    expect(read(folder, 'new.tf')).toBe('new\n');
  });

  test('that holds a secret line in no form, and only to the text that it was made for', () => {
    const before = 'keep\npassword = "hunter2"\ndrop\n';
    const folder = project({ 'a.tf': before, 'b.tf': `${before}more\n` });
    const edit = { before, splices: [{ start: 5, end: before.length, text: '' }], secretLines: new Set([2]) };
    const patch = patchOf(folder, [{ ...edit, file: 'a.tf', from: 'a.tf' }]);
    // Two sizes and one instruction to copy.
    expect(patch).toContain('\ndelta 10\n');
    expect(patch).not.toContain('hunter2');
    git(folder, ['apply'], patch);
    expect(read(folder, 'a.tf')).toBe('keep\n');
    expect(() => git(folder, ['apply'], patch.replaceAll('a.tf', 'b.tf'))).toThrow(/does not apply/);
  });
});
