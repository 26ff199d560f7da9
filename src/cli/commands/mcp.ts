import { existsSync, statSync } from 'node:fs';
import path from 'node:path';
import { UsageError } from '../../model/diagnostic.js';
import { type Command, EXIT } from '../command.js';
import { printError } from '../terminal.js';

export const mcpCommand: Command = {
  usage: '',
  summary: 'Serve the MCP tools, over stdio by default',
  options: {
    http: { value: 'PORT', help: 'Serve Streamable HTTP on 127.0.0.1 instead' },
    root: { value: 'DIR', multiple: true, help: 'A folder that the tools may read and write (default: this one)' },
  },
  async run(args) {
    if (args.positionals.length > 0) throw new UsageError('mcp takes folders with --root.');
    const [first = process.cwd(), ...others] = args.all('root').map((root) => path.resolve(root));
    const roots = [first, ...others] as const;
    const missing = roots.find((root) => !existsSync(root) || !statSync(root).isDirectory());
    if (missing) throw new UsageError(`There is no folder ${missing}.`);

    const port = args.one('http');
    if (port === undefined) {
      const { serveStdio } = await import('../../mcp/stdio.js');
      await serveStdio(roots);
    } else {
      if (!/^\d+$/.test(port) || Number(port) > 65535) throw new UsageError('--http takes a port number.');
      const { serveHttp } = await import('../../mcp/http.js');
      printError(`Listening on ${await serveHttp(Number(port), roots)}`);
    }
    return EXIT.done;
  },
};
