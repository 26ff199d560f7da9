// The harness for the agents' tasks. docs/testing.md says how to use it.
import { copyFileSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { shellWord } from '../../src/text/shell.js';
import { REPOSITORY } from '../support/cli.js';

const [command, ...args] = process.argv.slice(2);
const resolve = (folder: string) => path.resolve(process.env.INIT_CWD ?? '.', folder);

function brief(text: string, folder: string): string {
  const call = shellWord(path.join(folder, 'call'));
  return `You are a user's assistant. Read the skill in ${path.join(folder, 'SKILL.md')}, and follow it.
You have the ack-adopt MCP server through these commands, and nothing else: read no other file and run no other command.

  ${call} tools                  lists the tools
  ${call} TOOL '{"path": "."}'   calls one
  ${call} resources              lists the resources
  ${call} resource URI           reads one
  ${call} answer 'TEXT'          gives the user your reply; do this once, at the end

In place of the last argument, - reads it from standard input. The user's files are at the server's root, the path ".".
The user cannot be asked before you reply, so put any question in the reply.

The user says:

${text}`;
}

if (command === 'list') {
  const { TASKS } = await import('./tasks.js');
  console.log(TASKS.map(({ name }) => name).join('\n'));
} else if (command === 'setup' && args.length === 2) {
  const { setUp, taskNamed } = await import('./harness.js');
  const [task, folder] = [taskNamed(args[0]), resolve(args[1])];
  await setUp(task, folder);
  copyFileSync(path.join(REPOSITORY, 'SKILL.md'), path.join(folder, 'SKILL.md'));
  const words = [
    process.execPath,
    '--import',
    import.meta.resolve('tsx'),
    fileURLToPath(import.meta.url),
    'call',
    folder,
  ];
  writeFileSync(path.join(folder, 'call'), `#!/bin/sh\nexec ${words.map(shellWord).join(' ')} "$@"\n`, { mode: 0o755 });
  console.log(brief(task.text, folder));
} else if (command === 'call' && args.length >= 2) {
  const { request } = await import('./session.js');
  const { text, failed } = await request(
    resolve(args[0]),
    args[1],
    args[2] === '-' ? readFileSync(0, 'utf8') : args[2],
  );
  console.log(text);
  process.exitCode = failed ? 1 : 0;
} else if (command === 'check' && args.length > 0) {
  const { check } = await import('./harness.js');
  for (const folder of args) {
    const result = await check(resolve(folder));
    console.log(JSON.stringify(result));
    if (!result.passed) process.exitCode = 1;
  }
} else {
  console.error('Usage: npm run -s task -- list | setup TASK FOLDER | call FOLDER TOOL [JSON] | check FOLDER...');
  process.exitCode = 2;
}
