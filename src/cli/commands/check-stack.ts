import { type Command, JSON_OPTION } from '../command.js';
import { printCheck, recordFor, savedJson } from '../release-check.js';

export const checkStackCommand: Command = {
  usage: '<dir> --saved FILE',
  summary: 'Check that deleting a deployed CloudFormation stack would delete no resource',
  options: {
    saved: { value: 'FILE', help: 'What decommission/NAME.save.sh printed' },
    'allow-delete': { value: 'ADDRESS', multiple: true, help: 'A resource, not adopted, that may go with the stack' },
    root: { value: 'ROOT', help: 'The deployment or root that the stack is of, if several could be meant' },
    json: JSON_OPTION,
  },
  examples: ['ack-adopt check-stack ack-adoption --saved stack.json'],
  async run(args) {
    const saved = savedJson(args, 'saved', 'decommission/NAME.save.sh');
    const { checkStack } = await import('../../decommission/cloudformation/check-stack.js');
    const options = { root: args.one('root'), allowDelete: args.all('allow-delete') };
    const check = checkStack(await recordFor(args), saved, options);
    const verdict = check.passed
      ? `The stack passes: deleting ${check.stack} leaves its resources (${check.retained}) in place.`
      : 'The stack fails. Do not delete it, or any resource from its template.';
    return printCheck(args, check, verdict);
  },
};
