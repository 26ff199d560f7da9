import { readdirSync, readFileSync } from 'node:fs';

const FOLDER = new URL('../../references/', import.meta.url);

export function referenceNames(): string[] {
  return readdirSync(FOLDER)
    .filter((name) => name.endsWith('.md'))
    .sort();
}

export function referenceUri(name: string): string {
  return `ack-adopt://references/${name}`;
}

export function readReference(name: string): string {
  return readFileSync(new URL(name, FOLDER), 'utf8');
}

export function titleOf(name: string): string {
  return /^# (.*)/m.exec(readReference(name))?.[1] ?? name;
}
