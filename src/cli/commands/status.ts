import { type Command, EXIT, JSON_OPTION } from '../command.js';
import { inert, print, printJson } from '../terminal.js';

export const statusCommand: Command = {
  usage: '<dir>',
  summary: 'Say how far each deployment in an output folder has come, and what to run next',
  options: { json: JSON_OPTION },
  examples: ['ack-adopt status ack-adoption'],
  async run(args) {
    const { statusOf } = await import('../../stages/status.js');
    const { statusLines } = await import('../../stages/status-text.js');
    const status = statusOf({ directory: args.directory() }, process.cwd());
    if (args.has('json')) printJson(status);
    else print(statusLines(status).map(inert).join('\n'));
    return EXIT.done;
  },
};
