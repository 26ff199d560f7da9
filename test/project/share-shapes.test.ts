import { expect, it } from 'vitest';
import { shareShapes } from '../../scripts/share-shapes.js';

const PROGRAM = `
  const base = JSON.parse('{"a": 1, "__proto__": 2}');
  let a, rest;
  ({ a, ...rest } = base);
  ({ ...rest } = base);
  const text = '{...base, b}';
  return JSON.stringify([{ ...base, b: { ...base, a: 3 } }, { ...base }, { b: 4, ...base }, a, rest, text]);
`;

it('rewrites only the literals that start with a spread and go on, and keeps their meaning', () => {
  const rewritten = shareShapes(PROGRAM);
  expect(rewritten.split('...null,')).toHaveLength(3);
  expect(new Function(rewritten)()).toBe(new Function(PROGRAM)());
});
