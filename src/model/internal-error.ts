/** A fault in ack-adopt itself. Its message can hold no secret, and so may be shown. */
export class InternalError extends Error {}

const DEBUG_SWITCH = 'ACK_ADOPT_DEBUG';

/** Prints an exception with its stack for a user who asks: on standard error, where no file or tool result keeps it. */
export function traceFailure(error: unknown): void {
  if (process.env[DEBUG_SWITCH] === '1') console.error(error);
}

/** What may be said of an unexpected exception, which is also traced. Any message but our own may quote a secret. */
export function describeFailure(error: unknown): string {
  traceFailure(error);
  if (error instanceof InternalError) return error.message.replace(/\.$/, '');
  return `${error instanceof Error ? error.name : 'Error'}; set ${DEBUG_SWITCH}=1 to see where`;
}
