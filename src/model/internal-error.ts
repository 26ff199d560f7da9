/** A fault in ack-adopt itself, whose message holds nothing of the user's and so may be shown. */
export class InternalError extends Error {}

const DEBUG_SWITCH = 'ACK_ADOPT_DEBUG';

/**
 * What may be said of an unexpected exception. Any message but our own may quote a secret, so it is shown only to
 * a user who asks, with the stack, and on standard error, where no file or tool result keeps it.
 */
export function describeFailure(error: unknown): string {
  if (process.env[DEBUG_SWITCH]) console.error(error);
  if (error instanceof InternalError) return error.message.replace(/\.$/, '');
  return `${error instanceof Error ? error.name : 'Error'}; set ${DEBUG_SWITCH}=1 to see where`;
}
