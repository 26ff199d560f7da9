import type { Deployment } from '../../model/deployment.js';
import type { Estate } from '../../model/estate.js';
import type { DeploymentsOf, Found, Frontend, FrontendInput } from '../frontend.js';
import { compositionNotes } from './composition/notes.js';
import { evaluateDeployment } from './evaluate.js';
import { ExportFiles } from './exports.js';
import { findRoots } from './roots.js';
import { ObjectFiles, type Scan, scanFiles } from './scan.js';

/** A root is a folder of manifests, or an export alone. A deployment is what one cluster made of it. */
export class CrossplaneFrontend implements Frontend {
  readonly states: ExportFiles;
  readonly #files: ObjectFiles;
  readonly #scan: Scan;
  readonly #roots: ReadonlyMap<string, readonly string[]>;

  constructor(
    private readonly input: FrontendInput,
    own: readonly string[],
    manifests: ReadonlyMap<string, string>,
  ) {
    this.#files = new ObjectFiles(input.workspace);
    this.#scan = scanFiles(this.#files, own, manifests, input.stateFiles);
    this.#roots = findRoots(this.#scan, input);
    this.states = new ExportFiles(this.#files, this.#scan, this.#roots, input.stateFiles);
  }

  async find(deploymentsOf: DeploymentsOf): Promise<Found> {
    const withCode = [...this.#roots.keys()];
    const used = new Set([...this.input.stateFiles, ...deploymentsOf(withCode).map(({ state }) => state)]);
    const alone = this.#scan.exports.filter((file) => !used.has(file));
    return { roots: [...withCode, ...alone], diagnostics: this.#scan.diagnostics };
  }

  async evaluate(deployment: Deployment): Promise<Estate> {
    const exported = deployment.state === undefined ? [] : this.#files.read(deployment.state);
    return evaluateDeployment(deployment, this.#roots.get(deployment.root) ?? [], exported, this.#scan);
  }

  finish(estate: Estate): Estate {
    const notes = compositionNotes(this.#scan.library, estate.units);
    return { ...estate, diagnostics: [...this.#files.diagnostics, ...estate.diagnostics, ...notes] };
  }
}
