import { InputError, UsageError, WriteError } from '../model/diagnostic.js';
import { productVersion } from '../package-files.js';
import { Arguments, type Command, EXIT } from './command.js';
import { auditCommand } from './commands/audit.js';
import { checkPlanCommand } from './commands/check-plan.js';
import { generateCommand } from './commands/generate.js';
import { installSkillCommand } from './commands/install-skill.js';
import { mcpCommand } from './commands/mcp.js';
import { readOnlyCommand } from './commands/read-only.js';
import { verifyCommand } from './commands/verify.js';
import { inert, paint, print, printError, printJson } from './terminal.js';

const COMMANDS: ReadonlyMap<string, Command> = new Map([
  ['generate', generateCommand],
  ['audit', auditCommand],
  ['read-only', readOnlyCommand],
  ['verify', verifyCommand],
  ['check-plan', checkPlanCommand],
  ['mcp', mcpCommand],
  ['install-skill', installSkillCommand],
]);

/** Returns the exit status. */
export async function main([name, ...args]: readonly string[]): Promise<number> {
  const command = COMMANDS.get(name === 'help' ? (args[0] ?? '') : (name ?? ''));
  if (name === '--version' || name === '-v') return say(productVersion());
  if (name === 'help' || [name, ...args].some((arg) => arg === '--help' || arg === '-h')) {
    return say(command ? commandHelp(command) : generalHelp());
  }
  if (name === undefined) {
    printError(generalHelp());
    return EXIT.usage;
  }

  try {
    if (!command)
      throw new UsageError(`There is no command "${name}". The commands are ${[...COMMANDS.keys()].join(', ')}.`);
    return await command.run(new Arguments(args, command.options));
  } catch (error) {
    return refuse(error, args.includes('--json'));
  }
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

function generalHelp(): string {
  return [
    'Turns CloudFormation, Terraform and Pulumi code into ACK manifests that adopt what it deployed.',
    'It never contacts AWS or a cluster, and never changes or runs your code.',
    '',
    'Usage: ack-adopt <command> [options]',
    '',
    ...columns(Array.from(COMMANDS, ([name, { summary }]) => [name, summary])),
    '',
    'Start with: ack-adopt generate <dir>. Each command takes --help.',
    'Exit status: 0 done; 1 a check failed, or some input could not be read; 2 wrong usage, or no IaC found.',
  ].join('\n');
}

function commandHelp(command: Command): string {
  const { usage, summary, options, examples = [] } = command;
  const [name] = [...COMMANDS].find(([, other]) => other === command) ?? [];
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
