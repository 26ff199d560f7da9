import type { Deployment } from '../../model/deployment.js';
import { InputError } from '../../model/diagnostic.js';
import { type Estate, type EvaluatedDeployment, withUnreadInputs } from '../../model/estate.js';
import type { FrontendInput } from '../frontend.js';
import { Findings } from './findings.js';
import { Interpreter } from './interpreter/interpreter.js';
import { Modules, type Sources } from './interpreter/modules.js';
import { Configuration } from './project/configuration.js';
import type { Project } from './project/project.js';
import type { StackExport } from './project/stack-export.js';
import { inventoryOf } from './sdk/inventory.js';
import { ProgramLibrary } from './sdk/library.js';
import { Stack } from './sdk/stack.js';
import { reportUnreached } from './sdk/unreached.js';

/** Interprets a project's program for one stack, and completes what it finds from the stack export. */
export async function evaluateDeployment(
  input: FrontendInput,
  deployment: Deployment,
  given: Project,
  stackExport: StackExport | undefined,
): Promise<Estate> {
  const { workspace } = input;
  const project = { ...given, name: given.name ?? stackExport?.project };
  const findings = new Findings();
  const files = new Set([project.file, project.entry ?? project.file]);
  const stack = new Stack(project, deployment, stackExport, findings, input.discovery);
  const at = { file: project.file, line: 1 };
  let takesVariable: EvaluatedDeployment['takesVariable'];
  const unread = project.error ? [project.error] : [];

  if (project.unreadable) findings.gap(project.unreadable, at);
  try {
    if (project.entry) {
      const configuration = new Configuration(workspace, project, deployment, stackExport?.stack, findings);
      stack.name = configuration.stack;
      const sources = { workspace, directory: project.directory, parse: await parserFor(input, project.entry) };
      const modules = new Modules(sources);
      const library = new ProgramLibrary(stack, configuration, sources, modules);
      const interpreter = new Interpreter(project.entry, library, modules, findings);
      if (interpreter.run()) reportUnreached(interpreter, stack);
      takesVariable = (name) => configuration.wasRead(name);
      for (const file of [...configuration.files, ...modules.files]) files.add(file);
    }
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    findings.report(error.diagnostic);
    unread.push(error.diagnostic);
    findings.gap("the stack's settings cannot be read", at);
  }

  const { resources, units } = inventoryOf(stack);
  const diagnostics = findings.diagnostics(stackExport !== undefined);
  // An export lists every resource, but not what code that does not parse says of them.
  const errors = diagnostics.filter(({ severity }) => severity === 'error').map(({ message }) => message);
  const evaluated: EvaluatedDeployment = {
    id: deployment.id,
    root: deployment.root,
    flavour: 'pulumi',
    files: [...files],
    stack: stack.name,
    stateFiles: stackExport ? [stackExport.file] : [],
    takesVariable,
    incomplete: stackExport ? errors : findings.gaps,
  };
  const lookups = [...stack.lookups.values()];
  const { assumptions } = findings;
  const estate = { deployments: [evaluated], units, resources, assumptions, lookups, diagnostics };
  return withUnreadInputs(estate, () => unread);
}

async function parserFor({ workspace }: FrontendInput, entry: string): Promise<Sources['parse']> {
  const parse = entry.endsWith('.py')
    ? await (await import('./python/parse.js')).loadPythonParser()
    : (await import('./typescript/parse.js')).parseTypeScript;
  return (file) => parse(file, workspace.readText(file));
}
