import { InputError, UsageError, WriteError } from '../model/diagnostic.js';
import { productVersion } from '../package-files.js';
import { nearestOf } from '../text/nearest.js';
import { Arguments, type Command, EXIT } from './command.js';
import { auditCommand } from './commands/audit.js';
import { checkControllersCommand } from './commands/check-controllers.js';
import { checkExportCommand } from './commands/check-export.js';
import { checkPlanCommand } from './commands/check-plan.js';
import { checkPreviewCommand } from './commands/check-preview.js';
import { checkStackCommand } from './commands/check-stack.js';
import { filesCommand } from './commands/files.js';
import { generateCommand } from './commands/generate.js';
import { initCommand } from './commands/init.js';
import { installSkillCommand } from './commands/install-skill.js';
import { mcpCommand } from './commands/mcp.js';
import { readOnlyCommand } from './commands/read-only.js';
import { forgetCommand, promoteCommand, readAgainCommand, releaseCommand } from './commands/stages.js';
import { statusCommand } from './commands/status.js';
import { verifyCommand } from './commands/verify.js';
import { inert, paint, print, printError, printJson } from './terminal.js';

const COMMANDS: ReadonlyMap<string, Command> = new Map([
  ['init', initCommand],
  ['generate', generateCommand],
  ['status', statusCommand],
  ['promote', promoteCommand],
  ['read-again', readAgainCommand],
  ['release', releaseCommand],
  ['forget', forgetCommand],
  ['audit', auditCommand],
  ['files', filesCommand],
  ['read-only', readOnlyCommand],
  ['verify', verifyCommand],
  ['check-controllers', checkControllersCommand],
  ['check-plan', checkPlanCommand],
  ['check-stack', checkStackCommand],
  ['check-preview', checkPreviewCommand],
  ['check-export', checkExportCommand],
  ['mcp', mcpCommand],
  ['install-skill', installSkillCommand],
]);

/** Returns the exit status. */
export async function main([first, ...args]: readonly string[]): Promise<number> {
  if (first === undefined) {
    printError(generalHelp());
    return EXIT.usage;
  }
  if (first === '--version' || first === '-v') return say(productVersion());
  if (first === 'help') return say(helpFor(args[0] ?? ''));
  if ([first, ...args].some((arg) => arg === '--help' || arg === '-h')) return say(helpFor(first));

  try {
    const command = commandNamed(first);
    return await command.run(new Arguments(args, command.options));
  } catch (error) {
    return refuse(error, args.includes('--json'));
  }
}

function commandNamed(name: string): Command {
  const command = COMMANDS.get(name);
  if (command) return command;
  const names = [...COMMANDS.keys()];
  const nearest = nearestOf(name, names);
  throw new UsageError(
    `There is no command "${name}".${nearest ? ` Did you mean ${nearest}?` : ''} The commands are ${names.join(', ')}.`,
  );
}

function say(text: string): number {
  print(text);
  return EXIT.done;
}

function refuse(error: unknown, asJson: boolean): number {
  const isExpected = error instanceof UsageError || error instanceof InputError || error instanceof WriteError;
  if (!isExpected) throw error;
  const isUsage = error instanceof UsageError;
  printError(`${paint('red', 'error', process.stderr)}: ${inert(error.message)}`);
  if (asJson) {
    printJson({
      resources: [],
      diagnostics: [{ severity: 'error', code: isUsage ? 'usage' : 'failed', message: error.message }],
    });
  }
  return isUsage ? EXIT.usage : EXIT.failed;
}

function helpFor(name: string): string {
  const command = COMMANDS.get(name);
  return command ? commandHelp(name, command) : generalHelp();
}

function generalHelp(): string {
  return [
    'Turns CloudFormation, Terraform, Pulumi and Crossplane code into ACK manifests that adopt what it deployed.',
    'It never contacts AWS or a cluster, and never changes or runs your code.',
    '',
    'Usage: ack-adopt <command> [options]',
    '',
    ...columns(Array.from(COMMANDS, ([name, { summary }]) => [name, summary])),
    '',
    'Start with: ack-adopt generate <dir>, or init <dir> for several environments. Each command takes --help.',
    'Exit status: 0 done; 1 a check failed, or some input could not be read; 2 wrong usage, or no IaC found.',
  ].join('\n');
}

function commandHelp(name: string, { usage, summary, options, examples = [] }: Command): string {
  const rows = Object.entries(options).map(([option, { value = '', multiple, help }]): [string, string] => [
    `--${option} ${value}${multiple ? '...' : ''}`,
    help,
  ]);
  const shown = examples.length > 0 ? ['', 'Examples:', ...examples.map((example) => `  ${example}`)] : [];
  return [`${summary}.`, '', `Usage: ack-adopt ${name} ${usage} [options]`, '', ...columns(rows), ...shown].join('\n');
}

function columns(rows: readonly (readonly [string, string])[]): string[] {
  const width = Math.max(...rows.map(([left]) => left.length));
  return rows.map(([left, right]) => `  ${left.padEnd(width)}  ${right}`);
}
