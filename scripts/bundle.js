// Packs the built server as an .mcpb, which desktop applications install with one click: node scripts/bundle.js [FOLDER]
import { readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { zipSync } from 'fflate';

const ROOT = fileURLToPath(new URL('..', import.meta.url));
/** The build bundles every dependency but the last, which finds files of its own at run time. */
const CONTENTS = [
  'package.json',
  'LICENSE',
  'NOTICE',
  'SKILL.md',
  'dist',
  'data',
  'references',
  'node_modules/web-tree-sitter',
];
const UNUSED = /\/debug\/|\.map$|\.d\.c?ts$/;

const read = (file) => readFileSync(path.join(ROOT, file));
const { name, version, description, license, engines } = JSON.parse(read('package.json'));
const manifest = {
  manifest_version: '0.3',
  name,
  version,
  description,
  author: JSON.parse(read('.claude-plugin/plugin.json')).author,
  license,
  server: {
    type: 'node',
    entry_point: 'dist/cli.js',
    mcp_config: { command: 'node', args: ['${__dirname}/dist/cli.js', 'mcp', '--root', '${user_config.root}'] },
  },
  tools_generated: true,
  prompts_generated: true,
  user_config: {
    root: {
      type: 'directory',
      title: 'Folder that holds your IaC',
      description: 'The tools read and write only inside it.',
      required: true,
    },
  },
  compatibility: { runtimes: { node: engines.node } },
};

function filesAt(entry) {
  const target = path.join(ROOT, entry);
  if (statSync(target).isFile()) return [entry];
  return readdirSync(target)
    .sort()
    .flatMap((child) => filesAt(`${entry}/${child}`));
}

const files = CONTENTS.flatMap(filesAt).filter((file) => !UNUSED.test(file));
const archive = zipSync({
  'manifest.json': Buffer.from(`${JSON.stringify(manifest, undefined, 2)}\n`),
  ...Object.fromEntries(files.map((file) => [file, read(file)])),
});
const target = path.join(process.argv[2] ?? '.', `${name}-${version}.mcpb`);
writeFileSync(target, archive);
console.log(target);
