import path from 'node:path';
import { type Diagnostic, InputError, unlessUnreadable } from '../../../model/diagnostic.js';
import { SERVERLESS_TEMPLATE } from '../../../workspace/scan.js';
import type { Workspace } from '../../../workspace/workspace.js';

const TEMPLATE_EXTENSION = /\.(ya?ml|json|template)$/i;
const TEMPLATE_KEY = /\b(AWSTemplateFormatVersion|Resources)["']?\s*:/;
const VERSION_OR_TYPE = /AWSTemplateFormatVersion|\w::\w/;
/** Bundled code and container contexts, which CDK copies into its output. */
const CDK_ASSET = /(^|\/)asset\.[0-9a-f]{64}[./]/;
const SERVERLESS_CONFIG = /(^|\/)serverless\.(ya?ml|json|[cm]?js|ts)$/;
const SERVERLESS_KEYS = [/\bservice["']?\s*:/, /\bprovider["']?\s*:/];

export interface Candidates {
  /** The text of each file that may be a template. */
  readonly texts: ReadonlyMap<string, string>;
  readonly diagnostics: readonly Diagnostic[];
}

/** Judges by the text alone, so that a run without CloudFormation loads no parser. */
export function findCandidates(workspace: Workspace): Candidates {
  const texts = new Map<string, string>();
  const diagnostics: Diagnostic[] = [];
  for (const file of workspace.files) {
    if (!TEMPLATE_EXTENSION.test(file) || CDK_ASSET.test(file)) continue;
    try {
      const text = workspace.skimText(file);
      if (!TEMPLATE_KEY.test(text) || !VERSION_OR_TYPE.test(text)) continue;
      texts.set(file, text.includes('\uFFFD') ? workspace.readText(file) : text);
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      // A huge JSON file is far more often a state file than a template.
      const isHugeJson = error.diagnostic.code === 'limit-exceeded' && /\.json$/i.test(file);
      diagnostics.push({ ...error.diagnostic, severity: isHugeJson ? 'warning' : 'error' });
    }
  }
  return {
    texts,
    diagnostics: [...diagnostics, ...unsynthesizedApps(workspace, [...texts.keys()]), ...unpackagedServices(workspace)],
  };
}

function unpackagedServices(workspace: Workspace): Diagnostic[] {
  return workspace.files
    .filter((file) => SERVERLESS_CONFIG.test(file))
    .filter((file) => !workspace.hasFile(path.posix.join(path.posix.dirname(file), SERVERLESS_TEMPLATE)))
    .filter((file) => SERVERLESS_KEYS.every((key) => key.test(unlessUnreadable(() => workspace.skimText(file)) ?? '')))
    .map((file) => ({
      severity: 'warning',
      code: 'serverless-not-packaged',
      message: `The Serverless Framework service in ${path.posix.dirname(file)} is not packaged, so its resources were not read.`,
      remedy: 'Run `serverless package` there, with the stage that is deployed, and scan again.',
      at: { file, line: 1 },
    }));
}

function unsynthesizedApps(workspace: Workspace, templates: readonly string[]): Diagnostic[] {
  const synthesized = templates.filter((file) => file.endsWith('.template.json'));
  return workspace.files
    .filter((file) => path.posix.basename(file) === 'cdk.json' && !CDK_ASSET.test(file))
    .filter((file) => !synthesized.some((template) => template.startsWith(file.slice(0, -'cdk.json'.length))))
    .map((file) => ({
      severity: 'warning',
      code: 'cdk-not-synthesized',
      message: `The CDK app in ${path.posix.dirname(file)} has no cdk.out, so its resources were not read.`,
      remedy: 'Run `cdk synth` there, with the context that it is deployed with, and scan again.',
      at: { file, line: 1 },
    }));
}
