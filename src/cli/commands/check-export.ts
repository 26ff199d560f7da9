import { SAVE_EXPORT } from '../../decommission/crossplane/save-export.js';
import { type Command, JSON_OPTION } from '../command.js';
import { printCheck, recordFor, savedJson } from '../release-check.js';

export const checkExportCommand: Command = {
  usage: '<dir> --export FILE',
  summary: "Check that deleting Crossplane's objects for what ACK takes over would delete nothing in AWS",
  options: {
    export: { value: 'FILE', help: 'The saved output of kubectl get managed,composite, as the report shows' },
    only: { value: 'SCOPE', multiple: true, help: 'The part that is about to be deleted, if not all that is promoted' },
    root: { value: 'ROOT', help: 'The deployment or root that the export is of, if several could be meant' },
    json: JSON_OPTION,
  },
  examples: ['ack-adopt check-export ack-adoption --export release.json'],
  async run(args) {
    const { checkExport } = await import('../../decommission/crossplane/check-export.js');
    const saved = savedJson(args, 'export', SAVE_EXPORT);
    const check = checkExport(await recordFor(args), saved, { root: args.one('root'), only: args.all('only') });
    const verdict = check.passed
      ? `The export passes: deleting what ${check.root} releases (${check.orphaned}) leaves it in AWS.`
      : 'The export fails. Delete no claim, composite or managed resource.';
    return printCheck(args, check, verdict);
  },
};
