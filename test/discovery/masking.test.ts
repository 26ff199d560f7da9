import { spawnSync } from 'node:child_process';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { readPackageText } from '../../src/package-files.js';
import { shellWord } from '../../src/text/shell.js';
import { project } from '../support/project.js';

const NAMES = ['Key', 'Value', 'value', 'ParameterValue', 'Code', 'Location', 'Token', 'a"b', 'a\\', 'a": b', '*', ''];
const TEXTS = [...NAMES, 'TOKEN', '{', ']', ',', 'null', 'é😀', '%s\n\t\u0001', '\\u0041', ' x '];

const name = fc.constantFrom(...NAMES);
const { reply } = fc.letrec((tie) => ({
  reply: fc.dictionary(name, tie('value'), { maxKeys: 4 }),
  value: fc.oneof(
    { maxDepth: 3 },
    fc.constantFrom(...TEXTS, 0, -1.5, true, null),
    fc.array(tie('value'), { maxLength: 3 }),
    tie('reply'),
  ),
}));
const quoted = (names: string[]) => names.map((one) => JSON.stringify(one)).join('');
const rules = fc.array(fc.constantFrom(...NAMES, 'Code.Location', 'token.key'), { maxLength: 3 }).map(quoted);

const IN_PYTHON = `
import json, runpy, sys
redact = runpy.run_path("discover.py")["redact"]
for case in json.load(sys.stdin):
    print(*redact(*case), sep="\\n")`;

const hasPython = process.platform !== 'win32' && spawnSync('python3', ['-c', '']).status === 0;

test.runIf(hasPython)('Python masks a reply exactly as bash does', { timeout: 120_000 }, () => {
  const texts = reply.map((one) => JSON.stringify({ reply: one }, null, 4));
  const cases = fc.sample(fc.tuple(texts, rules, rules), { seed: 1, numRuns: 200 });
  const lines = cases.map((one) => {
    const [text, hidden, digested] = one.map(shellWord);
    return `printf '%s\\n' ${text} | hidden=${hidden} digested=${digested} redact`;
  });
  const cwd = project({
    'discover.py': readPackageText('data/discover.py'),
    'cases.sh': readPackageText('data/discover.sh').replace('main "$@"', () => lines.join('\n')),
  });
  const options = { cwd, encoding: 'utf8', env: { ...process.env, PYTHONUTF8: '1' } } as const;
  const bash = spawnSync(process.env.ACK_TEST_BASH ?? 'bash', ['cases.sh'], options);
  const python = spawnSync('python3', ['-c', IN_PYTHON], { ...options, input: JSON.stringify(cases) });

  expect(bash.stderr + python.stderr).toBe('');
  expect(python.stdout).toBe(bash.stdout);
  expect(bash.stdout.match(/"\*{4}"/g).length).toBeGreaterThan(50);
  expect(bash.stdout.match(/"sha256:/g).length).toBeGreaterThan(50);
});
