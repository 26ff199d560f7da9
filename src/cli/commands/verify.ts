import { UsageError } from '../../model/diagnostic.js';
import { MAX_AGE_MINUTES } from '../../model/observation.js';
import type { VerifyRequest } from '../../verify/index.js';
import { STEPS } from '../../verify/outcomes.js';
import { type Arguments, type Command, EXIT, JSON_OPTION } from '../command.js';
import { print, printJson } from '../terminal.js';

export const ONLY = {
  value: 'SCOPE',
  multiple: true,
  help: 'Only these modules, stacks, addresses, paths or manifests',
};

export const EVIDENCE_OPTIONS: Command['options'] = {
  objects: { value: 'FILE', help: 'The output of `kubectl get -o json`' },
  logs: {
    value: 'FILE',
    multiple: true,
    help: 'Controller logs, saved as the report shows; without them, differences are unknown',
  },
  'max-age': {
    value: 'MINUTES',
    help: `How long before the files were saved a reading may have been made (default ${MAX_AGE_MINUTES})`,
  },
};

export function evidenceFrom(args: Arguments): Pick<VerifyRequest, 'objects' | 'logs' | 'maxAgeMinutes'> {
  const objects = args.one('objects');
  if (objects === undefined) throw new UsageError('Give --objects FILE. The report has the commands that save it.');
  const minutes = args.one('max-age') ?? String(MAX_AGE_MINUTES);
  if (!/^[1-9]\d{0,6}$/.test(minutes)) throw new UsageError('--max-age takes a whole number of minutes, such as 30.');
  return { objects, logs: args.all('logs'), maxAgeMinutes: Number(minutes) };
}

export const verifyCommand: Command = {
  usage: '<dir> --objects FILE',
  summary: 'Check an output folder against objects and controller logs saved from your cluster',
  options: {
    only: ONLY,
    ...EVIDENCE_OPTIONS,
    before: {
      value: 'STEP',
      help: 'Pass only if it is safe to `promote`, to `merge` a promotion, to `release` from the IaC, or to `delete` the objects',
    },
    json: JSON_OPTION,
  },
  examples: ['ack-adopt verify ack-adoption --objects objects.json --logs controllers.log'],
  async run(args) {
    const { verifyAdoption } = await import('../../verify/index.js');
    const { verificationLines } = await import('../verify-text.js');
    const directory = args.directory();
    const evidence = evidenceFrom(args);
    const before = STEPS.find((step) => step === args.one('before'));
    if (args.has('before') && !before) throw new UsageError(`--before takes ${STEPS.join(' or ')}.`);

    const verification = verifyAdoption({ directory, ...evidence, only: args.all('only'), before });
    if (args.has('json')) printJson(verification);
    else print(verificationLines(verification, before).join('\n'));
    return verification.passed ? EXIT.done : EXIT.failed;
  },
};
