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

const QUIET_MS = 1000;

/** Says nothing on a short run. On a long one it keeps one line up to date, or in a log adds one every few seconds. */
export function progressLine(): { show(message: string): void; clear(): void } {
  const { stderr } = process;
  let nextAt = Date.now() + QUIET_MS;
  let isShown = false;
  return {
    show(message) {
      if (Date.now() < nextAt) return;
      nextAt = Date.now() + (stderr.isTTY ? 50 : 5000);
      isShown = true;
      const line = inert(message);
      stderr.write(stderr.isTTY ? `\r\x1b[K${line.slice(0, (stderr.columns || 80) - 1)}` : `${line}\n`);
    },
    clear() {
      if (isShown && stderr.isTTY) stderr.write('\r\x1b[K');
    },
  };
}
