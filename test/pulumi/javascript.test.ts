import { runInNewContext } from 'node:vm';
import { describe, expect, test } from 'vitest';
import { read, resultOf, typescript } from './support.js';

describe('gives what Node gives', () => {
  test.each([
    'const result = [1 + 2 * 3, 7 % 4, 2 ** 5, 7 / 2, -3, "a" + 1, 1 + 1 + "b", `${null}${undefined}${true}${[1, 2]}`]',
    'const result = [0 || "a", "" ?? "b", null ?? "c", 1 && 2, !"", [] ? 1 : 2, null == undefined, null === undefined, "1" == 1]',
    'const { a, b: { c = 5 }, ...rest } = { a: 1, b: {}, d: 2, e: 3 }; const [x, , ...ys] = [1, 2, 3, 4]; const result = [a, c, rest, x, ys]',
    'const base = { a: 1, b: 2 }; const k = "z"; const result = { ...base, b: 3, [k]: [...[1, 2], 3], ...(false && { no: 1 }) }',
    'const result = [3, 1, 2].map((n, i) => n * i).filter(Boolean).concat([9], 8).slice(1).reverse()',
    'const result = [["b", "a"].sort(), [1, 2, 3].reduce((a, b) => a + b), [1, 2].flatMap((n) => [n, n]), [1, 2].find((n) => n > 1)]',
    'const result = [[1, 2].some((n) => n > 1), [1, 2].every((n) => n > 1), ["a"].includes("a"), ["a"].indexOf("b"), [1, 2].join("-"), [1, 2].at(-1)]',
    'const result = Object.fromEntries(Object.entries({ b: 1, 2: 2, a: 3 }).map(([k, v], i) => [k.toUpperCase(), v + i]))',
    'const result = []; for (let i = 0; i < 9; i++) { if (i === 1) continue; if (i > 3) break; result.push(i); }',
    'const fs = []; for (let i = 0; i < 3; i++) fs.push(() => i); const result = fs.map((f) => f())',
    'const result = []; for (const k in { a: 1, b: 2 }) result.push(k); let n = 0; do { n += 2 } while (n < 5); result.push(n++, n)',
    'function f(x) { switch (x) { case 1: case 2: return "low"; case 3: x = 9; default: return x } } const result = [1, 2, 3, 4].map(f)',
    'const result = g(); function g(a = 2, ...more) { if (a) { var v = a } return [v, more] }',
    'class A { n = 1; constructor(x) { this.x = x } get twice() { return this.x * 2 } hi() { return "a" } static of(x) { return new A(x) } }\nclass B extends A { m = this.n + 1; hi() { return super.hi() + "b" } } const b = new B(4); const result = [b.twice, b.hi(), b.m, A.of(3).x]',
    'const a = [1]; const b = a; b.push(2); const o = { a }; o.a.push(3); delete o.z; const result = [a, o]',
    'const m = new Map([["a", 1]]); m.set("b", 2); const result = [[...m], m.get("b"), m.has("c"), m.size, [...new Set([1, 1, 2])]]',
    'const result = ["a_b_c".replace(/_/g, "-"), "a.b".split("."), " x ".trim().padStart(3, "0"), "abc".substring(1), /^a/.test("ab"), "ab".replace(/(a)(b)/, "$2$1")]',
    'const result = [JSON.stringify({ b: [1, { c: null }], a: undefined, é: "\\n" }), JSON.stringify({ a: [1], b: {} }, null, 2), JSON.parse("[1]")]',
    'let result; try { (() => { throw new Error("x") })(); result = 1 } catch (e) { result = 2 } finally { result += 10 }',
    'const o = {}; const result = [o.a?.b.c ?? 1, o.f?.() ?? 2, typeof o, typeof o.x, "a" in { a: 1 }, Array.from({ length: 2 }, (_, i) => i)]',
    'const result = [[1, "1"].indexOf("1"), [1, 2, 1].indexOf(1, 1), [1, 2].includes(1, 1), "aba".lastIndexOf("a", 1)]',
    'let n = 1; class A { static a = 1; static { n = 2; this.a = 3 } } const result = [n, A.a]',
    'class A { get n() { return this.m } set n(to) { this.m = to + 1 } } const a = new A(); a.n = 1; const result = a.n',
    'const o = { n: 2, twice() { return this.n * 2 } }; const result = [o.twice(), { constructor: 1, toString: 2 }]',
  ])('%s', async (code) => {
    const expected = JSON.parse(runInNewContext(`${code}; JSON.stringify(result)`));
    expect(await resultOf(typescript, code)).toEqual(expected);
  });
});

test('reads enums, parameter properties and type syntax', async () => {
  const code = `enum Size { S, M = 5, L } enum Env { Prod = "prod" }
    class Box<T> { constructor(private readonly item: T) {} get(): T { return this.item! } }
    const result = [Size.S, Size.L, <string>Env.Prod, new Box(3 as number).get()];`;
  expect(await resultOf(typescript, code)).toEqual([0, 6, 'prod', 3]);
});

test.each([
  'import { s3 as storage } from "@pulumi/aws"; new storage.Bucket("b")',
  'import { Bucket } from "@pulumi/aws/s3"; new Bucket("b")',
  'import { BucketV2 } from "@pulumi/aws/s3/bucketV2"; new BucketV2("b")',
  'import cloud from "@pulumi/aws"; new cloud.s3.Bucket("b")',
  'import cloud = require("@pulumi/aws"); new cloud.s3.Bucket("b")',
  'const { s3: { Bucket: B } } = require("@pulumi/aws"); new B("b")',
  'export = async () => { const { s3 } = await import("@pulumi/aws"); new s3.Bucket("b") }',
  'class Logs extends aws.s3.Bucket { constructor(name: string) { super(name, {}) } } new Logs("b")',
])('finds the bucket in %s', async (code) => {
  const { resources } = await read(typescript(code));
  expect(resources.map(({ type, name }) => [type, name])).toEqual([['aws_s3_bucket', 'b']]);
});

test('follows local modules, and runs each once', async () => {
  const files = {
    'lib/index.ts': 'export * from "./names.js"; export { default as make } from "./make";',
    'lib/names.ts': 'import * as aws from "@pulumi/aws"; export const prefix = "p"; new aws.sns.Topic("once");',
    'lib/make.ts': 'import { prefix } from "./names"; export default function (n: string) { return prefix + n }',
    'old.js': 'const size = 1; exports.size = size + 1; module.exports.own = size;',
    'data.json': '{"a": [1]}',
  };
  const code =
    'import { make, prefix } from "./lib"; const result = [make("x"), prefix, require("./old"), require("./data.json")]';
  expect(await resultOf(typescript, code, files)).toEqual(['px', 'p', { size: 2, own: 1 }, { a: [1] }]);
  expect((await read(typescript(code, files))).resources).toHaveLength(1);
});
