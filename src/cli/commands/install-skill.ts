import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import path from 'node:path';
import { UsageError, WriteError } from '../../model/diagnostic.js';
import { packageFile, readPackageText } from '../../package-files.js';
import { type Arguments, type Command, EXIT } from '../command.js';
import { print } from '../terminal.js';

const SKILL = 'ack-resource-adoption-from-iac';
const SKILL_FOLDERS = new Map([
  ['claude', '.claude/skills'],
  ['kiro', '.kiro/skills'],
]);

export const installSkillCommand: Command = {
  usage: '[<skills-dir>]',
  summary: 'Copy the agent skill and its references to where a client finds them',
  options: {
    client: { value: 'NAME', help: 'claude (the default) or kiro' },
    global: { help: 'Install for every project, in your home folder' },
    force: { help: 'Replace an installed copy that differs' },
  },
  examples: ['ack-adopt install-skill --client kiro', 'ack-adopt install-skill ~/.agents/skills'],
  async run(args) {
    const folder = path.join(skillsFolder(args), SKILL);
    try {
      install(folder, args.has('force'));
    } catch (error) {
      const { code, syscall } = error as NodeJS.ErrnoException;
      throw syscall ? new WriteError(`${folder} cannot be written (${code}). Name another skills folder.`) : error;
    }
    print(`Installed the skill in ${folder}.`);
    return EXIT.done;
  },
};

function skillsFolder(args: Arguments): string {
  const usual = SKILL_FOLDERS.get(args.one('client') ?? 'claude');
  if (!usual) throw new UsageError('--client takes claude or kiro. For another client, name its skills folder.');
  if (args.positionals.length > 0) return args.directory();
  return path.join(args.has('global') ? homedir() : '.', usual);
}

function install(folder: string, force: boolean): void {
  const references = readdirSync(packageFile('references')).map((name) => `references/${name}`);
  const copies = ['SKILL.md', ...references].map((file) => ({
    target: path.join(folder, file),
    content: readPackageText(file),
  }));
  const differing = copies.find(
    ({ target, content }) => existsSync(target) && readFileSync(target, 'utf8') !== content,
  );
  if (differing && !force) {
    throw new UsageError(`${differing.target} was edited, or is from another release. Replace it with --force.`);
  }

  mkdirSync(path.join(folder, 'references'), { recursive: true });
  for (const { target, content } of copies) writeFileSync(target, content);
}
