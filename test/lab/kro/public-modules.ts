import { cpSync, existsSync, readdirSync } from 'node:fs';
import path from 'node:path';

const VENDORED = Object.entries({
  vpc: 'vpc',
  's3-bucket': 's3-bucket',
  sqs: 'sqs',
  'iam-role': 'iam/modules/iam-role',
}).map(([name, one]) => [name, path.join(process.env.ACK_LAB_PUBLIC_MODULES ?? '', `terraform-aws-${one}`)]);

export const lacksModules = VENDORED.some(([, from]) => !existsSync(from));

/** Copies a project, with terraform-aws-modules' modules under `vendor/`. */
export function copyWithModules(source: string, target: string): void {
  cpSync(source, target, { recursive: true });
  for (const [name, from] of VENDORED) {
    for (const file of readdirSync(from).filter((file) => file.endsWith('.tf'))) {
      cpSync(path.join(from, file), path.join(target, 'vendor', name, file));
    }
  }
}
