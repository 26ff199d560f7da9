import { existsSync, readdirSync } from 'node:fs';
import path from 'node:path';
import type { Request } from '../../src/request/request.js';

/** One example of a terraform-aws-modules repository, in a working copy. */
export interface Example {
  readonly repository: string;
  readonly name: string;
  readonly directory: string;
  readonly state: string;
  readonly out: string;
  readonly discovered: string;
}

/** The other checkouts are there only because these call them. */
const MEASURED = ['eks', 'iam', 'rds', 's3-bucket', 'sqs', 'vpc'].map((name) => `terraform-aws-${name}`);

export function examplesIn(work: string): Example[] {
  return MEASURED.flatMap((repository) => {
    const examples = path.resolve(work, repository, 'examples');
    if (!existsSync(examples)) return [];
    const folders = readdirSync(examples, { withFileTypes: true }).filter((entry) => entry.isDirectory());
    return folders.map(({ name }) => {
      const results = path.resolve(work, 'results', repository, name);
      return {
        repository,
        name: `${repository}/${name}`,
        directory: path.join(examples, name),
        state: path.join(examples, name, 'terraform.tfstate'),
        out: path.join(results, 'out'),
        discovered: path.join(results, 'discovered'),
      };
    });
  });
}

export function isDeployed({ discovered }: Example): boolean {
  return existsSync(discovered);
}

export function requestFor({ directory, state, out }: Example): Request {
  return { directory, state: [state], out };
}
