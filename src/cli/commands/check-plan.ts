import { type Command, JSON_OPTION } from '../command.js';
import { printCheck, recordFor, savedJson } from '../release-check.js';

export const checkPlanCommand: Command = {
  usage: '<dir> --plan FILE',
  summary: 'Check that a Terraform plan forgets exactly what ACK takes over, and changes nothing else',
  options: {
    plan: { value: 'FILE', help: 'The saved output of terraform show -json PLAN' },
    root: { value: 'ROOT', help: 'The deployment or root that the plan is of, if several could be meant' },
    json: JSON_OPTION,
  },
  examples: ['ack-adopt check-plan ack-adoption --plan release.json'],
  async run(args) {
    const plan = savedJson(args, 'plan', 'terraform show -json PLAN');
    const { checkPlan } = await import('../../decommission/check-plan.js');
    const check = checkPlan(await recordFor(args), plan, args.one('root'));
    const verdict = check.passed
      ? `The plan passes: it forgets all that ${check.root} releases (${check.forgotten}), and changes no other resource.`
      : 'The plan fails. Do not apply it.';
    return printCheck(args, check, verdict);
  },
};
