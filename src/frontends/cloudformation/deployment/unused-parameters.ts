import type { Workspace } from '../../../workspace/workspace.js';
import type { Findings } from '../findings.js';
import { sectionOf } from '../source/template.js';
import type { Claim } from './identify.js';
import { readParameterFile } from './parameter-file.js';

/** A mistyped name would otherwise leave the default in force, and say nothing. One file may serve several stacks. */
export function reportUnusedParameters(workspace: Workspace, claims: readonly Claim[], findings: Findings): void {
  const declaredByFile = new Map<string, Set<string>>();
  for (const { deployment, template } of claims) {
    for (const file of deployment.parameterFiles) {
      const declared = declaredByFile.get(file) ?? new Set();
      for (const name of sectionOf(template, 'Parameters').keys()) declared.add(name);
      declaredByFile.set(file, declared);
    }
  }

  for (const [file, declared] of declaredByFile) {
    const given = findings.attempt(file, () => readParameterFile(workspace, file))?.parameters?.keys() ?? [];
    for (const name of [...given].filter((each) => !declared.has(each))) {
      findings.report({
        severity: 'warning',
        code: 'unused-parameter',
        message: `${file} gives the parameter ${JSON.stringify(name)}, which no template declares.`,
        remedy: 'Spell it as the template does, or remove it.',
        at: { file, line: 1 },
      });
    }
  }
}
