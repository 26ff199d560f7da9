import { UsageError } from '../../model/diagnostic.js';
import { type Command, EXIT } from '../command.js';
import { printJson } from '../terminal.js';

export const readOnlyCommand: Command = {
  usage: '<file>...',
  summary: 'Print generated manifests and instances with every object read-only, for a first apply',
  options: {},
  examples: ['ack-adopt read-only s3-*.yaml instance-*.yaml | kubectl apply -f -'],
  async run({ positionals }) {
    if (positionals.length === 0) throw new UsageError('Name the manifests and instances to print.');
    const { readOnlyObjects } = await import('../../verify/read-only.js');
    printJson({ apiVersion: 'v1', kind: 'List', items: readOnlyObjects(positionals) });
    return EXIT.done;
  },
};
