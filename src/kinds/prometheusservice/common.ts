import { isUtf8 } from 'node:buffer';
import {
  type CheckContext,
  convert,
  type Embedding,
  type Fact,
  type FieldOptions,
  type Input,
  type Step,
} from '../../mapping/index.js';

export const NOT_FOUND = ['ResourceNotFoundException'];
export const WORKSPACE_TYPE = 'AWS::APS::Workspace';

export const WORKSPACE: Fact = { spec: 'workspaceID', ofAnother: true };
export const IN_WORKSPACE: FieldOptions = { refersTo: 'prometheusservice/Workspace' };

/** A YAML file, which the controller compares byte for byte. */
export const CONFIGURATION: FieldOptions = {
  ifOmitted: 'rewritten',
  compared: 'as-text',
  evidence: 'discovery-or-trust',
};

export function eachWorkspace(as: string): Step {
  return { call: 'amp list-workspaces', each: 'workspaces[].workspaceId', as };
}

/** CloudFormation names a workspace by its ARN. */
export const WORKSPACE_BY_ARN = convert('workspaceID', (arn, { factOf }) => {
  const id = factOf(arn, 'id');
  if (!id) return arn.string()?.split('/').at(-1);
  if (id.is === 'unknown') return arn;
  arn.take();
  return id;
});

export function insideWorkspace(attribute: string): Embedding {
  return { type: WORKSPACE_TYPE, attribute, inherits: { Workspace: 'Ref' } };
}

/** The AWS CLI prints the file in base64. */
export const DECODED = convert('configuration', (data) => {
  const bytes = Buffer.from(data.string() ?? '', 'base64');
  return isUtf8(bytes) ? bytes.toString() : data.refuse('is not UTF-8 text');
});

/** The controller gives up on such a resource, or puts its file again at every pass. */
export function hasFailed(_: Input, { live }: CheckContext): string | undefined {
  const status = live?.get('status.statusCode').string();
  return status?.endsWith('_FAILED')
    ? `Its status is ${status}. Mend its configuration, and discover again.`
    : undefined;
}
