import { project } from './project.js';

/**
 * Writes a folder as discover.sh would, for the `discovered` option. A key is what follows `aws`, split at spaces, and
 * may end in `--region R`. A value is the reply, or a string for AWS's error code:
 *
 *     discovered({ 'iam get-role --role-name web': { Role: { … } }, 'iam get-role --role-name old': 'NoSuchEntity' })
 */
export function discovered(
  replies: Record<string, object | string | null>,
  { account = '123456789012', region = 'eu-west-1' } = {},
): string {
  const calls = Object.entries(replies).map(([command, reply], index) => {
    const [words = '', ownRegion = region] = command.split(' --region ');
    const outcome = typeof reply === 'string' ? { error: reply } : { answer: { reply } };
    return [`calls/${index}.json`, { region: ownRegion, args: words.split(' '), ...outcome }];
  });
  const marker = { formatVersion: 1, account, defaultRegion: region, finished: true };
  return project({ 'ack-adopt-discovery': marker, ...Object.fromEntries(calls) });
}
