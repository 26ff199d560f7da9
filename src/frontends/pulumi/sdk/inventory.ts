import type { Resource, Unit } from '../../../model/estate.js';
import { boolValue } from '../../../model/value.js';
import { nativeType } from '../bridge/native.js';
import { awsType } from '../bridge/table.js';
import type { ExportEntry } from '../project/stack-export.js';
import { deployedOf, environmentOf, ignoredChanges, nativeMembers, providerOfEntry } from './deployed.js';
import type { Stack } from './stack.js';

/** What the program registered, and then what only the stack export holds. */
export function inventoryOf(stack: Stack): { resources: Resource[]; units: Unit[] } {
  const { stackExport, findings, project } = stack;
  if (!stackExport) return stack;

  const at = { file: stackExport.file, line: 1 };
  for (const urn of stackExport.unsettled) {
    findings.report({
      severity: 'warning',
      code: 'unsettled-stack',
      message: `An operation on ${urn} did not finish, so there may be a copy of it that is not in the inventory.`,
      remedy: 'Run `pulumi refresh` and `pulumi up`, then export the stack again.',
      at,
    });
  }

  const isSourceWhole = project.entry !== undefined && findings.gaps.length === 0;
  const entries = [...stackExport.entries.values()].filter(
    (entry) => isManaged(entry) && !stack.matched.has(entry.urn),
  );
  const resources = entries.map((entry): Resource => {
    const type = awsType(entry.token);
    const native = nativeType(entry.token);
    const provider = providerOfEntry(stack, entry);
    const { id, address } = stack.allocate(`${entry.qualifiedType}::${entry.name}`, undefined);
    return {
      id,
      deployment: stack.deployment.id,
      address,
      dialect: 'terraform',
      type: type?.name ?? entry.token,
      declaredType: type ? entry.token : undefined,
      name: entry.name,
      declaration: id,
      at,
      deployed: deployedOf(entry, provider),
      exists: boolValue(true),
      environment: environmentOf(stack, entry, provider),
      inheritedTags: provider.defaultTags,
      ignoredTags: provider.ignoredTags,
      provider: provider.outline,
      ignoredChanges: ignoredChanges((type ?? native)?.shape ?? {}, entry.ignoreChanges),
      dependsOn: [],
      doubts: [
        ...entry.doubts,
        ...(native ? ['only the stack export shows it'] : []),
        ...(isSourceWhole ? ['it is in the stack export, but the program no longer creates it'] : []),
      ],
      urn: entry.urn,
      ...(native && nativeMembers(native, entry.token, entry.id)),
    };
  });
  return { resources: [...stack.resources, ...resources], units: stack.units };
}

function isManaged({ isCustom, isExternal, token }: ExportEntry): boolean {
  return isCustom && !isExternal && !token.startsWith('pulumi:');
}
