import { mkdtempSync, rmSync } from 'node:fs';
import path from 'node:path';
import type { RecordedResource } from '../../src/record/record.js';
import {
  cloudFormation,
  type Files,
  pulumi,
  RESOURCES_PER_DEPLOYMENT,
  terraform,
  terraformChainedModules,
  terraformDeployments,
  terraformModules,
  terraformNetworks,
  terraformSplats,
  writeFiles,
} from './estates.js';
import { discoveryOf, stateOf } from './evidence.js';
import { type Cost, recordedResources, removeOutput, weighGenerate } from './measure.js';

export interface ScaleRow {
  readonly title: string;
  readonly files: (resources: number) => Files;
  readonly flags?: readonly string[];
  /** The timed run finds the output of an earlier one. */
  readonly isRerun?: true;
  /** Holds of every object only if the run used what the row is about. */
  readonly shows?: (object: RecordedResource) => boolean;
}

const isInGraph = ({ instance }: RecordedResource): boolean => instance !== undefined;
/** The source does not say what a role's id is. */
const hasState = ({ kind, identifiers }: RecordedResource): boolean =>
  kind !== 'Role' || identifiers?.roleID !== undefined;

function deployments(resources: number): Files {
  const names = Array.from({ length: resources / RESOURCES_PER_DEPLOYMENT }, (_, n) => `team${n}`);
  const states = names.map((name) => [`${name}.tfstate`, stateOf(RESOURCES_PER_DEPLOYMENT, name)]);
  return { ...terraformDeployments(names), ...Object.fromEntries(states) };
}

export const SCALE_ROWS: Readonly<Record<string, ScaleRow>> = {
  terraform: { title: 'Terraform', files: terraform },
  modules: { title: 'Terraform modules', files: terraformModules, shows: isInGraph },
  ids: { title: 'Terraform with unknown ids', files: terraformNetworks },
  cloudformation: { title: 'CloudFormation', files: cloudFormation },
  pulumi: { title: 'Pulumi', files: pulumi },
  state: {
    title: 'Terraform with state',
    files: (resources) => ({ ...terraform(resources), 'terraform.tfstate': stateOf(resources) }),
    shows: hasState,
  },
  discovery: {
    title: 'Terraform with discovery',
    files: (resources) => ({ ...terraform(resources), ...discoveryOf(resources, 'ack-discovery') }),
    flags: ['--discovered', 'ack-discovery'],
    shows: ({ verdict }) => verdict === 'ready',
  },
  rerun: { title: 'A rerun over a full record', files: terraform, isRerun: true },
  deployments: { title: 'Deployments of 50 with state', files: deployments, shows: hasState },
  splat: { title: 'A splat in each instance', files: terraformSplats },
  chain: { title: 'A module for each instance of another', files: terraformChainedModules, shows: isInGraph },
};

/** Throws if a run left resources out or passed over its evidence, so that no figure comes from less work. */
export function weigh(row: ScaleRow, resources: number, samples: number, scratch: string): Cost[] {
  const { title, files, flags = [], isRerun, shows = () => true } = row;
  const folder = writeFiles(mkdtempSync(path.join(scratch, 'estate-')), files(resources));
  if (isRerun) weighGenerate(folder, flags);
  const costs = Array.from({ length: samples }, () => {
    if (!isRerun) removeOutput(folder);
    return weighGenerate(folder, flags);
  });

  const recorded = recordedResources(folder);
  if (recorded.length !== resources)
    throw new Error(`${title}: ${recorded.length} of ${resources} resources were read.`);
  const odd = recorded.find((one) => one.verdict === 'skipped' || (one.verdict !== 'folded' && !shows(one)));
  if (odd) throw new Error(`${title}: not the run that the row describes: ${JSON.stringify(odd)}`);
  rmSync(folder, { recursive: true });
  return costs;
}
