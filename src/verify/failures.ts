import type { Judgement } from './outcomes.js';

interface Cause {
  readonly pattern: RegExp;
  readonly explanation: string;
  readonly remedy: string;
}

const CAUSES: readonly Cause[] = [
  {
    pattern: /AccessDenied|UnauthorizedOperation|AuthorizationError|not authorized/i,
    explanation: 'AWS denied the controller access',
    remedy: "Give the controller's IAM role the permissions under Prerequisites in the report.",
  },
  {
    pattern: /AlreadyExists|NameExists|AlreadyOwned|ResourceInUse|Duplicate|ResourceExists/,
    explanation: 'The controller tried to create a resource that exists',
    remedy: 'Check that the ResourceAdoption gate is on, and that the object has the generated adoption-fields.',
  },
  {
    pattern: /referenced resource|resource reference|Reference resolution/i,
    explanation: 'An object that it refers to is missing or not synced',
    remedy: 'Apply that object, or settle its own outcome first.',
  },
  {
    pattern: /already exists in (region|account)/,
    explanation: 'Its region or account changed after it was first read',
    remedy: 'Delete the object and apply it again.',
  },
  {
    pattern: /credentials|ExpiredToken|InvalidClientTokenId|AssumeRole/i,
    explanation: 'The controller has no valid AWS credentials',
    remedy: 'Check its Pod Identity association or IRSA role.',
  },
];

const OTHER = {
  explanation: 'The controller reported an error',
  remedy: 'Read it with kubectl describe, or in the log. It is not shown here, since it may quote a secret.',
};

/** Of a controller's error text, only the names of the operation and of AWS's error code are repeated. */
export function failureFrom(error: string): Judgement {
  const { explanation, remedy } = CAUSES.find(({ pattern }) => pattern.test(error)) ?? OTHER;
  const operation = /operation error [\w ]+: ([A-Z]\w+),/.exec(error)?.[1];
  const code = /RequestID: [^,]*, (?:HostID: [^,]*, )?(?:api error )?([A-Z][\w.]+):/.exec(error)?.[1];
  const names = [operation, code].filter((name) => name !== undefined).join(': ');
  return { outcome: 'failed', explanation: names ? `${explanation} (${names}).` : `${explanation}.`, remedy };
}
