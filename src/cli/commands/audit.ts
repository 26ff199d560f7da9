import { auditLines } from '../audit-text.js';
import { type Command, EXIT, JSON_OPTION } from '../command.js';
import { print, printJson } from '../terminal.js';

export const auditCommand: Command = {
  usage: '<dir>',
  summary: 'Check an output folder, or any folder of ACK manifests, against the exit criteria',
  options: {
    'without-sources': { help: 'Do not check the sources, as in a repository that lacks them' },
    instances: {
      value: 'PATH',
      multiple: true,
      help: 'Also check these files or folders of kro instances that you wrote',
    },
    json: JSON_OPTION,
  },
  async run(args) {
    const { auditFolder } = await import('../../audit/audit.js');
    const audit = await auditFolder(args.directory(), undefined, !args.has('without-sources'), args.all('instances'));
    const verdict = `The audit of ${audit.objects} ACK manifests and graph templates ${audit.passed ? 'passed' : 'failed'}.`;
    if (args.has('json')) printJson(audit);
    else print([...auditLines(audit.criteria), '', verdict].join('\n'));
    return audit.passed ? EXIT.done : EXIT.failed;
  },
};
