import {
  convert,
  entryOf,
  erases,
  type FieldOptions,
  type Input,
  type Read,
  type RuleResult,
  type Source,
} from '../../mapping/index.js';

export const PARAMETER_OVERRIDES: FieldOptions = {
  ifOmitted: erases('reset the parameters that are not listed'),
  evidence: 'discovery-or-trust',
};

export function terraformGroup(type: string): Source {
  return {
    type,
    attributes: { id: 'name', name: 'name', arn: 'arn' },
    defaults: { description: 'Managed by Terraform' },
    rules: { parameter: convert('parameterOverrides', declaredOverrides) },
  };
}

function declaredOverrides(blocks: Input): RuleResult {
  // The controller works out by itself whether a change has to wait for a reboot.
  for (const block of blocks.items()) block.get('apply_method').take();
  return new Map(blocks.items().flatMap((block) => entryOf(block, 'name', 'value')));
}

/** The engine's defaults for the family that `familyPath` finds in the reply to `describe`. */
export function engineDefaults(as: string, operation: string, describe: string, familyPath: string): Read {
  return {
    as,
    using: { call: describe, each: familyPath, as: 'family' },
    call: `rds ${operation} --db-parameter-group-family {family}`,
    pick: 'EngineDefaults.Parameters',
  };
}

/**
 * What a user set, and whatever else the controller would reset: each modifiable parameter that differs from a known
 * engine default. Of several lists of defaults, the last that names a parameter counts.
 */
export function liveOverrides(current: Input, ...defaultLists: Input[]): RuleResult {
  const entryFor = (parameter: Input): [string, string | undefined] => [
    parameter.get('ParameterName').string() ?? '',
    parameter.get('ParameterValue').string(),
  ];
  const defaults = new Map(defaultLists.flatMap((list) => list.items().map(entryFor)));

  const overrides = current.items().filter((parameter) => {
    if (parameter.get('Source').string() === 'user') return true;
    const [name, value] = entryFor(parameter);
    const standard = defaults.get(name);
    return parameter.get('IsModifiable').boolean() && standard !== undefined && standard !== value;
  });
  return new Map(overrides.flatMap((parameter) => entryOf(parameter, 'ParameterName', 'ParameterValue')));
}
