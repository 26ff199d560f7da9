import fc from 'fast-check';
import { expect, it } from 'vitest';
import { yamlText } from '../../src/text/yaml.js';
import { kubectl } from './support/index.js';

const WORDS = [
  'on',
  'Off',
  'y',
  'N',
  'yes',
  'null',
  'Null',
  '~',
  'True',
  '<<',
  '=',
  '.inf',
  '.NaN',
  '2012-10-17',
  '1:30',
];

it("writes strings that Kubernetes' own reader gets back as they were", async () => {
  const madeOf = (characters: string) => fc.string({ unit: fc.constantFrom(...characters), maxLength: 6 });
  const awkward = fc.oneof(
    madeOf('019+-._eExXoObB:'),
    madeOf(' \t\n\r#:-"\'{[a\\|>\x85\u2028'),
    fc.string({ unit: 'binary' }),
  );
  const strings = [...WORDS, ...fc.sample(awkward, { seed: 3, numRuns: 10_000 })];
  const spec = { strings, keys: Object.fromEntries(WORDS.map((word) => [word, word])) };
  const yaml = yamlText({ apiVersion: 'example.com/v1', kind: 'Strings', metadata: { name: 'strings' }, spec }, []);

  const read = await kubectl(['label', '--local', '--filename=-', '--output=json', 'read=yes'], yaml);
  expect(JSON.parse(read).spec).toEqual(spec);
});
