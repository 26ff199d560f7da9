import { blocks, bullets } from '../../text/markdown.js';
import { numbered } from '../guide.js';
import type { Decommissioner } from '../handover.js';
import { retainList } from './retain-list.js';

const GUIDE = blocks(
  '### CloudFormation',
  'These steps have not been tested on a real stack.',
  numbered([
    "Set `DeletionPolicy: Retain` and `UpdateReplacePolicy: Retain` on every logical id in the root's file, " +
      'in nested templates too. The list includes what is not adopted, because deleting the stack would delete ' +
      'that as well.',
    'Deploy that change alone. Check that it arrived in each stack, nested ones included, with ' +
      '`aws cloudformation get-template --template-stage Processed --stack-name STACK`.',
    'Delete the stack. Or, to keep the rest in CloudFormation, remove only the adopted resources and deploy again.',
  ]),
  bullets([
    '`Snapshot` still deletes the resource. `Retain` on a nested stack only detaches that stack.',
    'A custom resource that is not retained runs its delete handler, which may empty a retained bucket.',
    'A stack cannot be deleted while another imports its exports.',
  ]),
);

export const cloudformation: Decommissioner = {
  guide: GUIDE,
  handOver: (releases) =>
    releases.map((release) => ({
      release,
      files: [{ path: `${release.stem}.retain.txt`, content: retainList(release) }],
    })),
};
