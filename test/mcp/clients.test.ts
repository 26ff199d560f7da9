import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { expect, it } from 'vitest';
import { CLI, REPOSITORY } from '../support/cli.js';
import { project } from '../support/project.js';
import { connect } from './support.js';

const SOURCE = { 'main.tf': 'resource "aws_s3_bucket" "a" { bucket = "acme-a" }' };
const readJson = (file) => JSON.parse(readFileSync(path.join(REPOSITORY, file), 'utf8'));
const clients = readdirSync(path.join(REPOSITORY, 'examples/clients')).map((name) => `examples/clients/${name}`);

it.each([...clients, '.claude-plugin/plugin.json'])('starts a working server from %s', async (file) => {
  const infra = project(SOURCE);
  const [[server, { command, args, autoApprove = [] }]] = Object.entries(readJson(file).mcpServers);
  const filled = args.map((arg) =>
    arg.replace(/\/path\/to\/infra|\$\{CLAUDE_PROJECT_DIR\}/, infra).replace('${CLAUDE_PLUGIN_ROOT}', REPOSITORY),
  );
  // Only Claude Code starts its servers in the project.
  const cwd = args.includes('--root') ? project({}) : infra;
  const transport = new StdioClientTransport({
    command: process.execPath,
    args: command === 'node' ? filled : [CLI, ...filled],
    cwd,
  });
  const { tools, call } = await connect(cwd, transport);

  expect((await call('inventory', { path: '.' })).data.matching).toBe(1);
  expect(tools.filter(({ annotations }) => annotations.readOnlyHint).map(({ name }) => name)).toEqual(
    expect.arrayContaining(autoApprove),
  );
  // Clients prefix a tool's name, and some refuse more than 64 characters.
  expect(tools.filter(({ name }) => `mcp__plugin_ack-adopt_${server}__${name}`.length > 64)).toEqual([]);
});

it('gives the plugin the version of the package', () => {
  expect(readJson('.claude-plugin/plugin.json').version).toBe(readJson('package.json').version);
});

it('runs the scripted client', () => {
  const run = spawnSync(process.execPath, [path.join(REPOSITORY, 'examples/mcp-client.mjs'), project(SOURCE)], {
    encoding: 'utf8',
  });
  expect([run.status, run.stdout]).toEqual([0, expect.stringMatching(/observe: 1[\s\S]*The audit passed/)]);
});
