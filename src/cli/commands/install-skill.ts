import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import path from 'node:path';
import { UsageError } from '../../model/diagnostic.js';
import { packageFile, readPackageText } from '../../package-files.js';
import { type Command, EXIT } from '../command.js';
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
    const usual = SKILL_FOLDERS.get(args.one('client') ?? 'claude');
    if (!usual) throw new UsageError('--client takes claude or kiro. For another client, name its skills folder.');
    const skills =
      args.positionals.length > 0 ? args.directory() : path.join(args.has('global') ? homedir() : '.', usual);
    const folder = path.join(skills, SKILL);

    const references = readdirSync(packageFile('references')).map((name) => `references/${name}`);
    const copies = ['SKILL.md', ...references].map((file) => ({
      target: path.join(folder, file),
      content: readPackageText(file),
    }));
    const differing = copies.find(
      ({ target, content }) => existsSync(target) && readFileSync(target, 'utf8') !== content,
    );
    if (differing && !args.has('force')) {
      throw new UsageError(`${differing.target} was edited, or is from another release. Replace it with --force.`);
    }

    mkdirSync(path.join(folder, 'references'), { recursive: true });
    for (const { target, content } of copies) writeFileSync(target, content);
    print(`Installed the skill in ${folder}.`);
    return EXIT.done;
  },
};
