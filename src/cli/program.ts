import { setFlagsFromString } from 'node:v8';
import { EXIT } from './command.js';
import { main } from './main.js';

// A run is over before inlining pays for itself. On two cores, compiling it took an eighth of a large run's time.
setFlagsFromString('--no-turbo-inlining');

process.stdout.on('error', ({ code }: NodeJS.ErrnoException) => {
  // A reader such as `head` may leave early.
  if (code === 'EPIPE') return;
  process.stderr.write(`error: Standard output cannot be written (${code}).\n`);
  process.exit(EXIT.failed);
});

main(process.argv.slice(2)).then((status) => {
  process.exitCode = status;
});
