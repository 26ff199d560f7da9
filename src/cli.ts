#!/usr/bin/env node
// Starts the bundle of cli/program.ts from the bytecode that the build saved, which is quicker than compiling it.
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { fileURLToPath } from 'node:url';
import { Script } from 'node:vm';

type Program = (require: NodeJS.Require, ownUrl: string) => void;

const url = new URL('program.js', import.meta.url);
// Another version of Node.js refuses the bytecode, and compiles the text instead.
const cachedData = readFileSync(new URL('program.bytecode', import.meta.url));
const program: Program = new Script(readFileSync(url, 'utf8'), {
  filename: fileURLToPath(url),
  cachedData,
}).runInThisContext();

program(createRequire(url), url.href);
