import { readFileSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, it } from 'vitest';
import { OPTIONS_PAGE, withOptionsTable } from '../../scripts/references/options.js';
import { Arguments } from '../../src/cli/command.js';
import { generateCommand, requestFrom as requestFromFlags } from '../../src/cli/commands/generate.js';
import { optionsIn, RUN_ARGUMENTS, requestFrom } from '../../src/mcp/arguments.js';
import { FLAG_OPTIONS } from '../../src/request/options.js';
import { Settings } from '../../src/request/settings.js';
import { Workspace } from '../../src/workspace/workspace.js';
import { project } from '../support/project.js';

const requestOf = (flags: string) => requestFromFlags(new Arguments(flags.split(' '), generateCommand.options));

/** A request's paths are given below the scanned folder, in `typed/`. */
function settingsOf(config: object, request = (_typed) => ({})) {
  const directory = project({ 'ack-adopt.yaml': JSON.stringify(config) });
  const given = request((file) => path.join(directory, 'typed', file));
  return Settings.read({ directory, ...given }, new Workspace(directory));
}

it('has an up-to-date table in the docs (npm run references)', () => {
  const page = readFileSync(OPTIONS_PAGE, 'utf8');
  expect(page).toBe(withOptionsTable(page));
});

it('gives every flag but a switch a value', () => {
  for (const [name, { type, placeholder }] of FLAG_OPTIONS) expect(!placeholder, name).toBe(type === 'switch');
});

describe('the released options', () => {
  const SAME = { flat: true, observe: true, trustSource: true, writeEnvironment: true, syncWaves: true };
  const TEXTS = { only: ['a', 'b'], stack: 's', region: 'eu-west-1', account: '012345678901', namespace: 'n' };
  const paths = (at) => ({ out: at('o'), discovered: at('d'), crds: at('c'), state: [at('t')], parameters: [at('p')] });
  const ALL = { ...SAME, ...TEXTS, ...paths(String) };

  it('are flags, of which --var and --var-file keep their order', () => {
    const request = requestOf(
      '. --flat --observe --trust-source --write-environment --sync-waves --only a --only b --stack s ' +
        '--region eu-west-1 --account 012345678901 --namespace n --out o --discovered d --crds c --state t ' +
        '--parameters p --var a=1=2 --var-file f --var b=',
    );
    const variables = [{ name: 'a', value: '1=2' }, { file: 'f' }, { name: 'b', value: '' }];
    expect(request).toEqual({ directory: '.', ...ALL, variables });
    expect(requestOf('.')).toEqual({ directory: '.', variables: [] });
  });

  it("are tools' arguments, whose paths start at the first root", () => {
    const args = { path: 'infra', ...ALL, vars: ['a=1'], varFiles: ['f'] };
    for (const [name, value] of Object.entries(args)) expect(RUN_ARGUMENTS[name].parse(value), name).toEqual(value);
    expect(RUN_ARGUMENTS).not.toHaveProperty('identifiers');

    const roots = [path.resolve('/first'), path.resolve('/second')];
    const at = (file) => path.join(roots[0], file);
    expect(requestFrom(at('infra'), optionsIn({ ...args, offset: 5, preview: true }), { roots })).toEqual({
      ...ALL,
      ...paths(at),
      directory: at('infra'),
      variables: [{ file: at('f') }, { name: 'a', value: '1' }],
      allowedFolders: roots,
    });
  });

  it('are keys of the file', async () => {
    const settings = await settingsOf(ALL);
    for (const [name, value] of Object.entries(ALL)) expect(settings.get(name), name).toEqual(value);
  });

  it.each(['out', 'only', 'discovered', 'crds', 'syncWaves'])('refuse %s under a root', async (name) => {
    await expect(settingsOf({ roots: { a: { [name]: ALL[name] } } })).rejects.toThrow(
      `roots.a.${name}: no such option`,
    );
  });
});

describe('merging', () => {
  const none = undefined;

  it.each([
    // top, root, request, result
    ['trustSource', true, none, none, true],
    ['trustSource', true, none, false, false],
    ['trustSource', none, false, true, false],
    ['writeEnvironment', none, false, true, false],
    ['namespace', 'top', 'root', 'flag', 'root'],
    ['namespace', 'top', none, 'flag', 'flag'],
    ...['observe', 'flat'].flatMap((name) => [
      [name, false, false, true, true],
      [name, true, none, false, true],
      [name, true, false, none, false],
      [name, none, none, none, false],
    ]),
  ])('%s: %s at the top, %s for the root and %s in the request give %s', async (name, top, root, request, result) => {
    const settings = await settingsOf({ [name]: top, roots: { a: { [name]: root } } }, () => ({ [name]: request }));
    expect(settings.choicesFor('a')[name]).toBe(result);
  });

  it("replaces the file's scopes with the request's, if it has any", async () => {
    expect((await settingsOf({ only: 'a' }, () => ({ only: ['b'] }))).only).toEqual(['b']);
    expect((await settingsOf({ only: 'a' }, () => ({ only: [] }))).only).toEqual(['a']);
  });

  it('adds up files, variables and identifiers, and keeps apart the state of one root', async () => {
    const said = (by) => ({
      state: by,
      parameters: by,
      vars: { by },
      varFiles: by,
      identifiers: { both: by, [by]: by },
    });
    const settings = await settingsOf({ ...said('top'), roots: { a: said('root') } }, (typed) => ({
      state: [typed('../top'), typed('s')],
      parameters: [typed('p')],
      variables: [{ name: 'by', value: 'flag' }, { file: typed('v') }],
    }));
    expect(settings.stateFiles).toEqual(['top', 'typed/s']);
    expect(settings.forDeployment('a')).toEqual({
      stateFiles: ['root'],
      parameterFiles: ['top', 'root', 'typed/p'],
      variables: [
        ...['top', 'root'].flatMap((by) => [{ file: by }, { name: 'by', value: by }]),
        { name: 'by', value: 'flag' },
        { file: 'typed/v' },
      ],
    });
    expect(Object.fromEntries(settings.choicesFor('a').identifiers)).toEqual({
      both: 'root',
      top: 'top',
      root: 'root',
    });
  });
});
