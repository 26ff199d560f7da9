import { blocks, bullets } from '../../text/markdown.js';
import type { Decommissioner } from '../handover.js';

const GUIDE = blocks(
  '### CloudFormation',
  'Each stack gets `DeletionPolicy: Retain` and `UpdateReplacePolicy: Retain` on every resource, adopted or not. It is ' +
    'then checked and deleted. The stacks are in an order that respects their exports. These steps have not been ' +
    'tested against CloudFormation itself.',
  bullets([
    'To keep the rest in CloudFormation, do not delete the stack. Remove the promoted resources from its template, ' +
      'put their values where they were referred to, and deploy.',
    'For templates that are committed with CRLF, start with `git -c core.autocrlf=true apply`, so that new lines get it too.',
    '`Snapshot` still deletes the resource. `Retain` on a nested stack only detaches that stack.',
    'A custom resource that is not retained runs its delete handler, which may empty a retained bucket.',
    'Delete with the AWS CLI. `sam delete` also deletes uploaded code and image repositories.',
  ]),
);

export const cloudformation: Decommissioner = {
  guide: GUIDE,
  handOver: async (releases, source) => (await import('./steps.js')).stackHandovers(releases, source),
};
