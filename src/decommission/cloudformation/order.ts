import { addTo } from '../../model/collections.js';
import type { EvaluatedDeployment } from '../../model/estate.js';

/** Which stacks hold which others back. CloudFormation deletes no stack while another imports one of its exports. */
export class StackOrder {
  /** By exporter: each importer with the export's name. */
  readonly #importers = new Map<string, (readonly [importer: string, name: string])[]>();
  /** The deployments that import a name which is not known. */
  readonly vague: string[] = [];

  constructor(deployments: readonly EvaluatedDeployment[]) {
    for (const { id, stackOutline } of deployments) {
      for (const { name, exporters } of stackOutline?.imports ?? []) {
        if (name === undefined) this.vague.push(id);
        else for (const exporter of exporters) if (exporter !== id) addTo(this.#importers, exporter, [id, name]);
      }
    }
  }

  /** The names that each other deployment imports from this one. */
  importersOf(id: string): Map<string, string[]> {
    const names = new Map<string, string[]>();
    for (const [importer, name] of this.#importers.get(id) ?? []) addTo(names, importer, name);
    return names;
  }

  /** Each after all that import from it. A cycle, which only conditions allow, is cut where it closes. */
  sorted(ids: readonly string[]): string[] {
    const entered = new Set<string>();
    const order: string[] = [];
    const visit = (id: string): void => {
      if (entered.has(id)) return;
      entered.add(id);
      for (const importer of this.importersOf(id).keys()) visit(importer);
      order.push(id);
    };
    ids.forEach(visit);
    const wanted = new Set(ids);
    return order.filter((id) => wanted.has(id));
  }
}
