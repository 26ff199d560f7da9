import { readdirSync } from 'node:fs';
import { packageFile, readPackageText } from '../package-files.js';

export function referenceNames(): string[] {
  return readdirSync(packageFile('references'))
    .filter((name) => name.endsWith('.md'))
    .sort();
}

export function referenceUri(name: string): string {
  return `ack-adopt://references/${name}`;
}

export function readReference(name: string): string {
  return readPackageText(`references/${name}`);
}

export function titleOf(name: string): string {
  return /^# (.*)/m.exec(readReference(name))?.[1] ?? name;
}
