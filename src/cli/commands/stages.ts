import { UsageError } from '../../model/diagnostic.js';
import type { StageRequest, StageResult } from '../../stages/folder.js';
import { type Arguments, type Command, EXIT, JSON_OPTION } from '../command.js';
import { inert, print, printJson } from '../terminal.js';
import { EVIDENCE_OPTIONS, evidenceFrom, ONLY } from './verify.js';

const PREVIEW = { help: 'Say what would happen, and write nothing' };
const OVERWRITE = { help: 'Delete or overwrite files that were edited' };

export const promoteCommand: Command = {
  usage: '<dir> --objects FILE --logs FILE',
  summary: 'Make writable the ready objects that a cluster has observed and would not change',
  options: {
    only: ONLY,
    ...EVIDENCE_OPTIONS,
    undo: { help: 'Make promoted objects read-only again; needs no files' },
    force: { help: 'Change files even if they were edited. It never opens the gate' },
    preview: PREVIEW,
    json: JSON_OPTION,
  },
  examples: [
    'ack-adopt promote ack-adoption --objects objects.json --logs controllers.log',
    'ack-adopt promote ack-adoption --undo --only module.orders',
  ],
  async run(args) {
    const { promote, undoPromotion } = await import('../../stages/promote.js');
    const request = requestFrom(args);
    if (args.has('undo')) return report(await undoPromotion(request), args);
    if (!args.has('logs'))
      throw new UsageError('Give --objects FILE and --logs FILE. The report has the commands that save them.');
    return report(await promote({ ...request, ...evidenceFrom(args) }), args);
  },
};

export const readAgainCommand: Command = {
  usage: '<dir>',
  summary: 'Under GitOps, rename the observing objects, so that committing the folder gets a fresh reading',
  options: { only: ONLY, force: OVERWRITE, preview: PREVIEW, json: JSON_OPTION },
  examples: ['ack-adopt read-again ack-adoption --only module.orders'],
  async run(args) {
    const { readAgain } = await import('../../stages/read-again.js');
    return report(await readAgain(requestFrom(args)), args);
  },
};

export const releaseCommand: Command = {
  usage: '<dir> --only SCOPE',
  summary: 'Record that the IaC has let go of some objects, so that no run touches their files again',
  options: {
    only: ONLY,
    force: { help: 'Release objects that are not promoted too' },
    preview: PREVIEW,
    json: JSON_OPTION,
  },
  examples: ['ack-adopt release ack-adoption --only module.orders'],
  async run(args) {
    const { release } = await import('../../stages/release.js');
    return report(await release(scopedRequestFrom(args)), args);
  },
};

export const forgetCommand: Command = {
  usage: '<dir> --only SCOPE',
  summary: 'Drop objects from the record and the folder',
  options: { only: ONLY, force: OVERWRITE, preview: PREVIEW, json: JSON_OPTION },
  examples: ['ack-adopt forget ack-adoption --only aws_sqs_queue.old'],
  async run(args) {
    const { forget } = await import('../../stages/forget.js');
    return report(await forget(scopedRequestFrom(args)), args);
  },
};

function requestFrom(args: Arguments): StageRequest {
  return {
    directory: args.directory(),
    only: args.all('only'),
    preview: args.has('preview'),
    force: args.has('force'),
  };
}

function scopedRequestFrom(args: Arguments): StageRequest {
  const request = requestFrom(args);
  if (request.only.length === 0)
    throw new UsageError('Say which objects with --only SCOPE; "--only ." is all of them.');
  return request;
}

async function report(result: StageResult, args: Arguments): Promise<number> {
  const { passed, changes, refused, notes } = result;
  if (args.has('json')) {
    printJson(result);
  } else {
    const { changeLines, objectLines } = await import('../changes-text.js');
    print(
      [
        ...changeLines(changes, args.has('preview')),
        ...objectLines(refused, 'refused', true),
        ...notes.map(inert),
      ].join('\n'),
    );
  }
  return passed ? EXIT.done : EXIT.failed;
}
