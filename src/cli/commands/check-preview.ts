import { type Command, JSON_OPTION } from '../command.js';
import { printCheck, recordFor, savedJson } from '../release-check.js';

export const checkPreviewCommand: Command = {
  usage: '<dir> --preview FILE',
  summary: 'Check that a Pulumi update lets go of exactly what ACK takes over, and changes nothing else',
  options: {
    preview: { value: 'FILE', help: 'The saved output of pulumi preview --json --show-sames' },
    root: { value: 'ROOT', help: 'The deployment or root that the preview is of, if several could be meant' },
    json: JSON_OPTION,
  },
  examples: ['ack-adopt check-preview ack-adoption --preview release.json'],
  async run(args) {
    const preview = savedJson(args, 'preview', 'pulumi preview --json --show-sames');
    const { checkPreview } = await import('../../decommission/pulumi/check-preview.js');
    const check = checkPreview(await recordFor(args), preview, args.one('root'));
    const verdict = check.passed
      ? `The preview passes: it lets go of what ${check.root} releases (${check.forgotten}), and changes nothing else.`
      : 'The preview fails. Do not run the update.';
    return printCheck(args, check, verdict);
  },
};
