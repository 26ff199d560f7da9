import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { unzipSync } from 'fflate';
import { expect, it } from 'vitest';
import { REPOSITORY } from '../support/cli.js';
import { project } from '../support/project.js';
import { connect } from './support.js';

it('runs from the .mcpb alone, as its manifest says', async () => {
  const script = path.join(REPOSITORY, 'scripts/bundle.js');
  const bundle = execFileSync(process.execPath, [script, project({})], { encoding: 'utf8' }).trim();
  const installed = project(unzipSync(readFileSync(bundle)));
  // These two load parsers from files of their own.
  const infra = project({
    'python/__main__.py': 'import pulumi_aws as aws\naws.s3.Bucket("a", bucket="acme-a")\n',
    'typescript/index.ts': 'import * as aws from "@pulumi/aws";\nnew aws.s3.Bucket("b", { bucket: "acme-b" });\n',
  });

  const { server } = JSON.parse(readFileSync(path.join(installed, 'manifest.json'), 'utf8'));
  const args = server.mcp_config.args.map((arg) =>
    arg.replace('${__dirname}', installed).replace('${user_config.root}', infra),
  );
  const { call } = await connect(
    infra,
    new StdioClientTransport({ command: process.execPath, args, cwd: project({}) }),
  );
  expect((await call('run_adoption', { path: '.' })).data).toMatchObject({
    totals: { observe: 2 },
    audit: { passed: true },
  });
  expect((await call('read_reference', { name: 'kro-patterns' })).isError).toBe(false);
});
