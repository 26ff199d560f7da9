import { type Command, EXIT } from '../command.js';
import { print } from '../terminal.js';
import { ONLY } from './verify.js';

export const filesCommand: Command = {
  usage: '<dir>',
  summary: 'List the manifests and instances that can be applied and are not released, for apply.sh',
  options: { only: ONLY, graphs: { help: 'List instead the graphs that only those instances use' } },
  examples: ['ack-adopt files ack-adoption --only module.orders'],
  async run(args) {
    const { openRecord } = await import('../../stages/folder.js');
    const { openFilesInScope, ownGraphsOf } = await import('../../record/scopes.js');
    const { record } = openRecord({ directory: args.directory() });
    const files = openFilesInScope(record, args.all('only'));
    for (const file of args.has('graphs') ? ownGraphsOf(record, files) : files) print(file);
    return EXIT.done;
  },
};
