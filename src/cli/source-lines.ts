import { InputError } from '../model/diagnostic.js';
import type { Span } from '../model/span.js';
import type { Workspace } from '../workspace/workspace.js';
import { inert } from './terminal.js';

const LONGEST_LINE_SHOWN = 160;
const PROGRAM_FILE = /\.((tf|tofu)(\.json)?|[cm]?[jt]s|py)$/i;
const DATA_FILE = /\.(ya?ml|template|json)$/i;
/** What tells a template from a file of values, whose secrets nothing in it marks. */
const TEMPLATE_KEY = /^[ \t]*Resources\s*:|["']Resources["']\s*:/m;
/** A file that does not parse cannot say which of its values are secret, so one that speaks of secrets shows none. */
const MAY_HOLD_SECRET =
  /sensitive|ephemeral|noecho|secret|secure|passw|token|credential|private|api_?key|ParameterValue/i;
const BLOCK_HEADER = /^(resource|module|variable|data|output)\s+"[\w-]+"(\s+"[\w-]+")?\s*\{?$/;
const LEADING_KEY = /^-?\s*"?[\w.:-]+"?\s*[=:](?=\s|$)/;

interface Code {
  readonly lines: readonly string[];
  readonly mayHoldSecret: boolean;
}

/** Lines of the user's code, as far as they are safe to print. Each file is read once. */
export class SourceLines {
  readonly #files = new Map<string, Code | undefined>();

  constructor(private readonly workspace: Workspace) {}

  at({ file, line }: Span): string | undefined {
    if (!this.#files.has(file)) this.#files.set(file, this.#read(file));
    const code = this.#files.get(file);
    const text = inert(code?.lines[line - 1] ?? '').trim();
    if (!code || text === '' || text.length > LONGEST_LINE_SHOWN) return undefined;
    return code.mayHoldSecret ? withoutValues(text) : text;
  }

  #read(file: string): Code | undefined {
    const isProgram = PROGRAM_FILE.test(file);
    if (!(isProgram || DATA_FILE.test(file)) || !this.workspace.digests.has(file)) return undefined;
    try {
      const text = this.workspace.readText(file);
      if (!isProgram && !TEMPLATE_KEY.test(text)) return undefined;
      return { lines: text.split(/\r?\n/), mayHoldSecret: MAY_HOLD_SECRET.test(text) };
    } catch (error) {
      // Evidence may be larger than source is allowed to be.
      if (error instanceof InputError) return undefined;
      throw error;
    }
  }
}

function withoutValues(line: string): string {
  if (BLOCK_HEADER.test(line)) return line;
  const key = LEADING_KEY.exec(line)?.[0];
  return key === line ? line : `${key ?? ''} …`.trim();
}
