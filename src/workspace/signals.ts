import { setImmediate as nextTurn } from 'node:timers/promises';

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

/** Lets `work` end before Ctrl-C, a closed terminal or a plain `kill` ends the process. */
export async function uninterrupted<T>(work: () => Promise<T>): Promise<T> {
  let received: NodeJS.Signals | undefined;
  const hold = (signal: NodeJS.Signals): void => {
    received = signal;
  };
  for (const signal of SIGNALS) process.on(signal, hold);
  try {
    return await work();
  } finally {
    // A signal that came during synchronous work reaches its listener only after one whole turn of the event loop.
    await nextTurn();
    await nextTurn();
    for (const signal of SIGNALS) process.off(signal, hold);
    // Any other listener has had it too, and decides for itself.
    if (received && process.listenerCount(received) === 0) process.kill(process.pid, received);
  }
}
