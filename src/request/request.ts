import { UsageError } from '../model/diagnostic.js';
import type { VariableSource } from '../model/settings.js';

/** The options that may differ from root to root. Files are paths as the user typed them. */
interface RootOptions {
  readonly flat?: boolean;
  readonly observe?: boolean;
  readonly trustSource?: boolean;
  readonly writeEnvironment?: boolean;
  readonly state?: readonly string[];
  /** In order of precedence, lowest first. */
  readonly variables?: readonly VariableSource[];
  readonly parameters?: readonly string[];
  readonly stack?: string;
  readonly region?: string;
  readonly account?: string;
  readonly namespace?: string;
}

/** One run, as the command line or a tool asks for it. Relative paths start at the working directory. */
export interface Request extends RootOptions {
  readonly directory: string;
  readonly out?: string;
  readonly only?: readonly string[];
  readonly discovered?: string;
  /** A folder with the CRDs of the user's own cluster. */
  readonly crds?: string;
  /** Adds Argo CD's sync wave to each object. */
  readonly syncWaves?: boolean;
  /** Nothing outside these folders is read or written. */
  readonly allowedFolders?: readonly string[];
  /** Told of each step. It may throw to cancel the run. */
  readonly onProgress?: (message: string) => void | Promise<void>;
}

/** What the options that go into manifests and commands must look like. */
export const FORMATS = {
  region: { pattern: /^[a-z]{2,4}(-[a-z]+)+-\d+$/, example: 'an AWS region such as eu-west-1' },
  account: { pattern: /^\d{12}$/, example: 'an account id of 12 digits' },
  namespace: { pattern: /^[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?$/, example: 'a Kubernetes namespace such as infra' },
} as const;

export function parseVariable(text: string): VariableSource {
  const equals = text.indexOf('=');
  // The text is not repeated, since it may be a secret.
  if (equals < 1) throw new UsageError('A variable needs a name and a value, as in env=prod.');
  return { name: text.slice(0, equals), value: text.slice(equals + 1) };
}
