import { type Command, EXIT, JSON_OPTION } from '../command.js';
import { inert, paint, print, printJson, progressLine } from '../terminal.js';

export const initCommand: Command = {
  usage: '<dir>',
  summary: 'Find the deployments, and write ack-adopt.yaml and a script that pulls their states',
  options: { json: JSON_OPTION },
  examples: ['ack-adopt init infra'],
  async run(args) {
    const directory = args.directory();
    const { initialise } = await import('../../init/index.js');
    const { nextAfterInit, summaryLines } = await import('../../init/summary.js');
    const { publicDiagnostic } = await import('../../render/public-diagnostic.js');
    const { printDiagnostics } = await import('../diagnostics.js');
    const progress = progressLine();
    const result = await initialise({ directory, onProgress: progress.show }).finally(progress.clear);
    const { workspace, diagnostics, ...found } = result;
    if (args.has('json')) printJson({ ...found, diagnostics: diagnostics.map(publicDiagnostic) });
    else {
      printDiagnostics(diagnostics, workspace, { hasReport: false });
      print(summaryLines(result, directory).map(inert).join('\n'));
      print(`${paint('bold', 'Next:')} ${inert(nextAfterInit(result, directory))}`);
    }
    return diagnostics.some(({ severity }) => severity === 'error') ? EXIT.failed : EXIT.done;
  },
};
