import { describe, expect, test } from 'vitest';
import { plain, read } from './support.js';

const TEMPLATE = `
Parameters:
  A: { Type: String, Default: unset }
  B: { Type: String, Default: unset }
Resources:
  Probe: { Type: Custom::Probe, Properties: { A: !Ref A, B: !Ref B } }
`;
const UNSET = { A: 'unset', B: 'unset' };

const toml = (options, section = 'default.deploy') =>
  `[${section}.parameters]\n${Object.entries(options)
    .map(([name, value]) => `${name} = ${JSON.stringify(value)}\n`)
    .join('')}`;
const withOptions = (parameters) =>
  read({ 'template.yaml': TEMPLATE, 'samconfig.yaml': { default: { deploy: { parameters } } } });

// The expected values are what CfnParameterOverridesType and CfnTags of SAM CLI 1.170.0 return.
describe('as SAM CLI reads them', () => {
  test.each([
    ['A="two words" B=x', { A: 'two words', B: 'x' }],
    ["A='two words' B=a,b", { A: 'two words', B: 'a,b' }],
    ['A=two\\ words B="say \\"hi\\""', { A: 'two words', B: 'say "hi"' }],
    ['"A"="1" B=x=y', { A: '1', B: 'x=y' }],
    ['A=1,B=2', { A: '1,B=2' }],
    ['A= B=2', { B: '2' }],
    ['A="" B=2', { A: '', B: '2' }],
    ['ParameterKey=A,ParameterValue=1 B=2', { A: '1' }],
    ['ParameterKey=A,ParameterValue="x y" ParameterKey=B,ParameterValue=2', { A: 'x y', B: '2' }],
    ['A=1\nB=2', { A: '1\nB=2' }],
    ['My_A=1 B=2', { B: '2' }],
    ["A=it's B=1", { A: "it's", B: '1' }],
    [['A=1', 'B="x y"', 'A=3'], { A: '3', B: 'x y' }],
    [['A=x y'], { A: 'x' }],
    [
      { A: true, B: [' x', 'y', ''] },
      { A: 'True', B: 'x,y' },
    ],
    [[{ A: 7 }, 'B=2'], { A: '7', B: '2' }],
  ])('the overrides %j', async (overrides, expected) => {
    const estate = await withOptions({ parameter_overrides: overrides });
    expect(estate.properties('Probe')).toEqual({ ...UNSET, ...expected });
  });

  test.each([
    ['Team=data platform', { Team: 'data platform' }],
    ['A="x y" B=z', { A: 'x y', B: 'z' }],
    ["A='x y' B='z w'", { A: 'x y', B: 'z w' }],
    ['"A"="1" "B"="2"', { A: '1', B: '2' }],
    ['A="x=y" B=1', { A: 'x=y', B: '1' }],
    [['A=x y', 'B=2'], { A: 'x y', B: '2' }],
    ['A= B=2', { A: '', B: '2' }],
    ['A=1  B=2', { A: '1', B: '2' }],
    // It makes Cost_centre, "A=x", "x", "x y" twice, and "A='x" of these.
    ['"Cost centre"="a b" B=1', '<input>'],
    ['A=x=y B=1', '<input>'],
    ['A=x y B=2', '<input>'],
    ['A="x y" B="x_y"', '<input>'],
    ["A='x=y' B='a b'", '<input>'],
  ])('the tags %j', async (tags, expected) => {
    expect(plain((await withOptions({ tags })).get('Probe').inheritedTags)).toEqual(expected);
  });

  test('file:// and $include, each relative to the file that names it', async () => {
    const estate = await read({
      'app/template.yaml': TEMPLATE,
      'app/samconfig.toml': toml({ parameter_overrides: 'file://env/prod.yaml' }),
      'app/env/prod.yaml': '$include: file://common.toml\nA: prod',
      'app/env/common.toml': 'A = "common"\nB = 3',
    });
    expect(estate.properties('Probe')).toEqual({ A: 'prod', B: '3' });
  });
});

describe('the template that it deploys', () => {
  const overrides = { parameter_overrides: 'A=set' };

  test.each([
    ['template_file', toml({ ...overrides, template_file: 'pipeline.yaml' }), 'pipeline.yaml'],
    ['template, in a folder', toml({ ...overrides, template: './infra/app.yaml' }), 'infra/app.yaml'],
    [
      'the input of sam build',
      toml(overrides) + toml({ template_file: 'pipeline.yaml' }, 'default.build'),
      'pipeline.yaml',
    ],
    ['the output of sam build', toml({ ...overrides, template_file: '.aws-sam/build/template.yaml' }), 'template.yaml'],
  ])('is named by %s', async (_, config, expected) => {
    const templates = ['template.yaml', 'pipeline.yaml', 'infra/app.yaml'].map((file) => [file, TEMPLATE]);
    const { resources } = await read({ ...Object.fromEntries(templates), 'samconfig.toml': config });
    const affected = resources.filter(({ attributes }) => plain(attributes).A !== 'unset');
    expect(affected.map(({ deployment, attributes }) => [deployment, plain(attributes).A])).toEqual([
      [expected, 'set'],
    ]);
  });

  test('is in doubt if the file is not there', async () => {
    const config = toml({ ...overrides, template_file: 'packaged.yaml' });
    const estate = await read({ 'template.yaml': TEMPLATE, 'samconfig.toml': config });
    expect([estate.properties('Probe'), estate.codes]).toEqual([
      { A: '<input>', B: 'unset' },
      ['warning ambiguous-stack'],
    ]);
  });
});

test('no default stands in for a parameter that several deployments differ in', async () => {
  const files = {
    'template.yaml': TEMPLATE,
    'samconfig.toml': toml({ stack_name: 'dev', parameter_overrides: 'B=same' }),
    'samconfig-prod.toml': toml({ stack_name: 'prod', parameter_overrides: 'A=prod B=same' }),
  };
  expect((await read(files)).properties('Probe')).toEqual({ A: '<input>', B: 'same' });
  expect((await read(files, { stack: 'prod' })).properties('Probe')).toEqual({ A: 'prod', B: 'same' });
});
