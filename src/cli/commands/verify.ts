import { UsageError } from '../../model/diagnostic.js';
import { STEPS } from '../../verify/outcomes.js';
import { type Command, EXIT, JSON_OPTION } from '../command.js';
import { print, printJson } from '../terminal.js';

export const verifyCommand: Command = {
  usage: '<dir> --objects FILE',
  summary: 'Check an output folder against objects and controller logs saved from your cluster',
  options: {
    objects: { value: 'FILE', help: 'The output of `kubectl get -o json`' },
    logs: { value: 'FILE', multiple: true, help: 'The output of `kubectl logs`; without it, differences are unknown' },
    before: { value: 'STEP', help: 'Pass only if it is safe to `promote`, or to `delete` the objects' },
    json: JSON_OPTION,
  },
  examples: ['ack-adopt verify ack-adoption --objects objects.json --logs controllers.log'],
  async run(args) {
    const { verifyAdoption } = await import('../../verify/index.js');
    const { verificationLines } = await import('../verify-text.js');
    const directory = args.directory();
    const objects = args.one('objects');
    if (objects === undefined) throw new UsageError('Give --objects FILE. The report has the commands that save it.');
    const before = STEPS.find((step) => step === args.one('before'));
    if (args.has('before') && !before) throw new UsageError(`--before takes ${STEPS.join(' or ')}.`);

    const verification = verifyAdoption({ directory, objects, logs: args.all('logs'), before });
    if (args.has('json')) printJson(verification);
    else print(verificationLines(verification, before).join('\n'));
    return verification.passed ? EXIT.done : EXIT.failed;
  },
};
