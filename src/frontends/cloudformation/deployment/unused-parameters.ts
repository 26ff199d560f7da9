import type { FrontendInput } from '../../frontend.js';
import type { Findings } from '../findings.js';
import { sectionOf, type Template } from '../source/template.js';
import { readParameterFile } from './parameter-file.js';

/** A mistyped name would otherwise leave the default in force, and say nothing. One file may serve several roots. */
export function reportUnusedParameters(input: FrontendInput, roots: readonly Template[], findings: Findings): void {
  const declaredByFile = new Map<string, Set<string>>();
  for (const template of roots) {
    for (const file of input.settingsFor(template.file).parameterFiles) {
      const declared = declaredByFile.get(file) ?? new Set();
      for (const name of sectionOf(template, 'Parameters').keys()) declared.add(name);
      declaredByFile.set(file, declared);
    }
  }

  for (const [file, declared] of declaredByFile) {
    const given = findings.attempt(file, () => readParameterFile(input.workspace, file))?.parameters?.keys() ?? [];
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
