import { styleText } from 'node:util';

type Style = Parameters<typeof styleText>[0];

/** Colours only a terminal, and honours NO_COLOR and FORCE_COLOR. */
export function paint(style: Style, text: string, stream: NodeJS.WriteStream = process.stdout): string {
  const { NO_COLOR, FORCE_COLOR, TERM } = process.env;
  const isForced = Boolean(FORCE_COLOR) && FORCE_COLOR !== '0';
  const isColoured = !NO_COLOR && (isForced || (stream.isTTY && TERM !== 'dumb'));
  return isColoured ? styleText(style, text, { validateStream: false }) : text;
}

export function print(text: string): void {
  process.stdout.write(`${text}\n`);
}

export function printError(text: string): void {
  process.stderr.write(`${text}\n`);
}

export function printJson(json: object): void {
  print(JSON.stringify(json, null, 2));
}

/** Text from the IaC must not steer the terminal. */
export function inert(text: string): string {
  return text.replace(/[^\P{Cc}\n\t]/gu, ' ');
}

/** The lines of the first items, and a count of the others. */
export function firstLines<T>(
  items: readonly T[],
  most: number,
  prefix: string,
  lineOf: (item: T) => string,
): string[] {
  const lines = items.slice(0, most).map((item) => prefix + inert(lineOf(item)));
  return items.length > most ? [...lines, prefix + notShown(items.length - most)] : lines;
}

export function notShown(amount: number): string {
  return `and ${amount} more; --json lists them all`;
}

export function paintResult(passed: boolean): string {
  return passed ? paint('green', 'passed') : paint('red', 'failed');
}

const QUIET_MS = 1000;
const TERMINAL_PAUSE_MS = 50;
const LOG_PAUSE_MS = 5000;
const CLEAR_LINE = '\r\x1b[K';

/** Says nothing on a short run. On a long one it keeps one line up to date, or in a log adds one every few seconds. */
export function progressLine(): { show(message: string): void; clear(): void } {
  const { stderr } = process;
  let nextAt = Date.now() + QUIET_MS;
  let isShown = false;
  return {
    show(message) {
      if (Date.now() < nextAt) return;
      nextAt = Date.now() + (stderr.isTTY ? TERMINAL_PAUSE_MS : LOG_PAUSE_MS);
      isShown = true;
      const line = inert(message);
      const width = stderr.columns || 80;
      stderr.write(stderr.isTTY ? CLEAR_LINE + line.slice(0, width - 1) : `${line}\n`);
    },
    clear() {
      if (isShown && stderr.isTTY) stderr.write(CLEAR_LINE);
    },
  };
}
