import type { Json } from '../../../model/json.js';
import { readPackageJson } from '../../../package-files.js';

type ByType<T> = Readonly<Record<string, T | undefined>>;

export interface ConnectorProfile {
  readonly Type: string;
  readonly Properties: {
    /** Whether the policy goes on the source, and not on the destination. */
    readonly SourcePolicy: boolean;
    readonly AccessCategories: Readonly<Record<string, Json>>;
  };
}

interface Connectors {
  /** By the source's type, then the destination's. */
  readonly connectorProfiles: ByType<ByType<ConnectorProfile>>;
  /** Where a resource of each type has its role, and how its ARN, name and the like are referred to. */
  readonly connectorEnds: ByType<{ readonly Inputs?: { readonly Role?: Json }; readonly Outputs: Json }>;
}

interface SamData extends Connectors {
  readonly policyTemplates: ReadonlyMap<string, Json>;
  /** By name, with the path in front. */
  readonly managedPolicies: ReadonlyMap<string, string>;
}

let loaded: SamData | undefined;

export function samData(): SamData {
  if (!loaded) {
    const data = readPackageJson<Connectors & { policyTemplates: Record<string, Json>; managedPolicies: string[] }>(
      'data/cloudformation-sam.json',
    );
    loaded = {
      ...data,
      policyTemplates: new Map(Object.entries(data.policyTemplates)),
      managedPolicies: new Map(data.managedPolicies.map((path) => [path.slice(path.lastIndexOf('/') + 1), path])),
    };
  }
  return loaded;
}
