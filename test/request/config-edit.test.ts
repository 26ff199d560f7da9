import { expect, it } from 'vitest';
import { withoutVariableValues, withSettings } from '../../src/request/config-edit.js';

const edited = (text: string, settings: string) => withSettings(text, settings, 'ack-adopt.yaml');

it.each([
  ['an empty file', '', 'flat: true', 'flat: true\n'],
  ['comments alone', '# Ours.\n', 'flat: true', '# Ours.\n\nflat: true\n'],
  ['CRLF', '# Ours.\r\ngated: true\r\n', 'flat: true', '# Ours.\ngated: true\nflat: true\n'],
  ['a list, which is replaced', 'only: [a, b]\n', 'only: [c]', 'only: [c]\n'],
  [
    'a quoted key',
    'accounts:\n  "012345678901":\n    profile: a\n',
    'accounts: { 012345678901: { profile: b } }',
    'accounts:\n  "012345678901":\n    profile: b\n',
  ],
  [
    'an entry that is commented out',
    'roots:\n  app:\n    # stack: NAME\n',
    'roots: { app: { stack: web } }',
    'roots:\n  app:\n    # stack: NAME\n    stack: web\n',
  ],
  ['the text "null"', 'stack: a\nflat: true\n', '{"stack": "null", "flat": null}', 'stack: "null"\n'],
])('merges into %s', (_, text, settings, expected) => {
  expect(edited(text, settings)).toBe(expected);
});

it.each([
  ['deployments: { prod: { stack: b } }', /anchor/],
  ['deployments: { copy: { stack: b } }', /anchor/],
  ['deployments: { merged: { identifiers: { b: vpc-2 } } }', /anchor/],
])('refuses %s, which would reach through an anchor', (settings, message) => {
  const text =
    'deployments:\n  prod: &prod { root: app, identifiers: { a: vpc-1 } }\n  copy: *prod\n  merged: { <<: *prod }\n';
  expect(() => edited(text, settings)).toThrow(message);
});

it.each(['- a\n', 'vars: {\n'])('leaves the broken file %j to the user, with its line', (text) => {
  expect(() => edited(text, 'flat: true')).toThrow(/^ack-adopt.yaml:\d/);
});

it('shows no value of a variable, wherever it stands', () => {
  const text = 'vars: { a: hunter2 }\nroots:\n  app:\n    env: { B: [hunter2] }\n    stack: web\n';
  expect(withoutVariableValues(text, 'ack-adopt.yaml')).toMatch(/^(?![\s\S]*hunter2)[\s\S]*B: [\s\S]*stack: web/);
});

it('hides a value that has an anchor', () => {
  const shown = withoutVariableValues('vars: { token: &t hunter2 }\nstack: *t\n', 'ack-adopt.yaml');
  expect(shown).toBe('vars: {token: &t (not shown)}\nstack: *t\n');
});
