// The paths in an output folder.
export const REPORT_FILE = 'ADOPTION_REPORT.md';
export const RECORD_FILE = 'adoption.json';
export const KUSTOMIZATION_FILE = 'kustomization.yaml';
export const DISCOVER_FILE = 'discover.sh';
export const ATTRIBUTES_FILE = '.gitattributes';
export const HELD_BACK_FOLDER = 'needs-discovery';
export const CLUSTER_FOLDER = 'cluster';
export const STEPS_FOLDER = 'decommission';

export function objectPath(service: string, kind: string, name: string, isHeldBack: boolean): string {
  return manifestPath(`${service}-${kind.toLowerCase()}-${name}`, isHeldBack);
}

export function graphPath(name: string): string {
  return manifestPath(`rgd-${name}`, false);
}

export function instancePath(name: string, isHeldBack: boolean): string {
  return manifestPath(`instance-${name}`, isHeldBack);
}

/** The name of the graph or instance in a file. */
export function nameInPath(file: string): string {
  return file.replace(/^(.*\/)?(rgd|instance)-|\.yaml$/g, '');
}

export function isHeldBackPath(file: string): boolean {
  return file.startsWith(`${HELD_BACK_FOLDER}/`);
}

function manifestPath(name: string, isHeldBack: boolean): string {
  return isHeldBack ? `${HELD_BACK_FOLDER}/${name}.yaml` : `${name}.yaml`;
}
