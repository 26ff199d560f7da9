import { UsageError } from '../../model/diagnostic.js';
import type { ControllerCheck } from '../../verify/controllers.js';
import { type Command, EXIT, JSON_OPTION } from '../command.js';
import { inert, paint, paintResult, print, printJson } from '../terminal.js';

export const checkControllersCommand: Command = {
  usage: '<dir> --deployments FILE',
  summary: 'Check that each service has a self-managed controller that is new enough, with its gates on',
  options: {
    deployments: { value: 'FILE', help: 'The output of `kubectl get deployments --all-namespaces -o json`' },
    json: JSON_OPTION,
  },
  examples: ['ack-adopt check-controllers ack-adoption --deployments deployments.json'],
  async run(args) {
    const directory = args.directory();
    const file = args.one('deployments');
    if (file === undefined) throw new UsageError('Give --deployments FILE. The report has the command that saves it.');

    const { checkControllers } = await import('../../verify/check-controllers.js');
    const check = checkControllers(directory, file);
    const verdict = `The check of the controllers ${paintResult(check.passed)}.`;
    if (args.has('json')) printJson(check);
    else print([...check.services.flatMap(serviceLines), verdict].join('\n'));
    return check.passed ? EXIT.done : EXIT.failed;
  },
};

function serviceLines({ service, found, problems }: ControllerCheck): string[] {
  const places = found.map(({ namespace, name, helmRelease, version = 'unknown version' }) =>
    [`${namespace}/${name}`, version, ...(helmRelease ? [`Helm release ${helmRelease}`] : [])].join(', '),
  );
  return [
    inert(`${service}: ${places.join('; ') || 'none'}`),
    ...problems.map((problem) => paint('red', inert(`  ${problem}`))),
  ];
}
