import type { Kind } from '../mapping/index.js';
import ec2 from './ec2/index.js';
import iam from './iam/index.js';
import sqs from './sqs/index.js';

export const KINDS: readonly Kind[] = [
  // One line for each service.
  ...ec2,
  ...iam,
  ...sqs,
];
