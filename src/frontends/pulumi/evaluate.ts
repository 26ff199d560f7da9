import type { Deployment } from '../../model/deployment.js';
import { InputError } from '../../model/diagnostic.js';
import { type Estate, type EvaluatedDeployment, withUnreadInputs } from '../../model/estate.js';
import { unknownValue } from '../../model/value.js';
import type { FrontendInput } from '../frontend.js';
import { Findings } from './findings.js';
import { entriesOf, freeze, unknownKeys } from './interpreter/data.js';
import { Interpreter } from './interpreter/interpreter.js';
import { Modules, type Sources } from './interpreter/modules.js';
import type { Runtime } from './interpreter/runtime.js';
import { Configuration } from './project/configuration.js';
import type { Project } from './project/project.js';
import type { StackExport } from './project/stack-export.js';
import { inventoryOf } from './sdk/inventory.js';
import { ProgramLibrary } from './sdk/library.js';
import { type Peers, Stack, type StackOutputs } from './sdk/stack.js';
import { withRecorded } from './sdk/stack-reference.js';
import { reportUnreached } from './sdk/unreached.js';

export interface Evaluated {
  readonly estate: Estate;
  readonly outputs: StackOutputs;
}

/** A deployment, with all that it takes to evaluate it without waiting. */
export interface Prepared {
  readonly deployment: Deployment;
  readonly project: Project;
  readonly stackExport: StackExport | undefined;
  /** Absent if the project has no entry file. */
  readonly parse: Sources['parse'] | undefined;
}

/** Interprets a project's program for one stack, and completes what it finds from the stack export. */
export function evaluateDeployment(input: FrontendInput, prepared: Prepared, peers: Peers): Evaluated {
  const { deployment, project: given, stackExport, parse } = prepared;
  const { workspace } = input;
  const project = { ...given, name: given.name ?? stackExport?.project };
  const findings = new Findings();
  const files = new Set([project.file, project.entry ?? project.file]);
  const stack = new Stack(project, deployment, stackExport, findings, input.discovery, peers);
  const at = { file: project.file, line: 1 };
  let takesVariable: EvaluatedDeployment['takesVariable'];
  let defaulted: EvaluatedDeployment['defaulted'];
  let exported: Runtime | undefined;
  const unread = project.error ? [project.error] : [];

  if (project.unreadable) findings.gap(project.unreadable, at);
  try {
    if (project.entry && parse) {
      const configuration = new Configuration(workspace, project, deployment, stackExport?.stack, findings);
      stack.name = configuration.stack;
      const sources = { workspace, directory: project.directory, parse };
      const modules = new Modules(sources);
      const library = new ProgramLibrary(stack, configuration, sources, modules);
      const interpreter = new Interpreter(project.entry, library, modules, findings);
      if (interpreter.run()) reportUnreached(interpreter, stack);
      exported = interpreter.exported && (project.entry.endsWith('.py') ? stack.exports : interpreter.exported);
      takesVariable = (name) => configuration.wasRead(name);
      defaulted = configuration.defaulted;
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
    defaulted,
    incomplete: stackExport ? errors : findings.gaps,
  };
  const lookups = [...stack.lookups.values()];
  const { assumptions } = findings;
  const estate = { deployments: [evaluated], units, resources, assumptions, lookups, diagnostics };
  return { estate: withUnreadInputs(estate, () => unread), outputs: outputsOf(stack, exported) };
}

/** `exported` is absent if the program was not read to its end. */
function outputsOf({ deployment, stackExport, findings }: Stack, exported: Runtime | undefined): StackOutputs {
  const message = `not every output of ${deployment.id} is known`;
  const unknown = unknownValue({ cause: 'lookup', message, remedy: `Give ${deployment.id} its stack export.` });
  const dict = exported?.is === 'dict' && !exported.store.lost ? exported : undefined;
  const entries = new Map(dict ? entriesOf(dict).map(([key, value]) => [key, freeze(value)]) : []);
  const root = [...(stackExport?.entries.values() ?? [])].find(({ token }) => token === 'pulumi:pulumi:Stack');
  // Code that was not followed may export more.
  const isWhole = root !== undefined || (dict !== undefined && !unknownKeys(dict) && findings.gaps.length === 0);
  return withRecorded({ entries, open: isWhole ? undefined : unknown }, root?.outputs.entries);
}

export async function parserFor({ workspace }: FrontendInput, entry: string): Promise<Sources['parse']> {
  const parse = entry.endsWith('.py')
    ? await (await import('./python/parse.js')).loadPythonParser()
    : (await import('./typescript/parse.js')).parseTypeScript;
  return (file) => parse(file, workspace.readText(file));
}
