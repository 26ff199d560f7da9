import { setFlagsFromString } from 'node:v8';
import { main } from './main.js';

// A run is over before inlining pays for itself. On two cores, compiling it took an eighth of a large run's time.
setFlagsFromString('--no-turbo-inlining');

// A reader such as `head` may leave early.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') throw error;
});

main(process.argv.slice(2)).then((status) => {
  process.exitCode = status;
});
