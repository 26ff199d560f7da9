// The paths in an output folder.
export const REPORT_FILE = 'ADOPTION_REPORT.md';
export const RECORD_FILE = 'adoption.json';
export const KUSTOMIZATION_FILE = 'kustomization.yaml';
export const DISCOVER_FILE = 'discover.sh';
export const CLUSTER_SCRIPT = 'cluster.sh';
export const APPLY_SCRIPT = 'apply.sh';
export const ATTRIBUTES_FILE = '.gitattributes';
export const HELD_BACK_FOLDER = 'needs-discovery';
export const CLUSTER_FOLDER = 'cluster';
export const GRAPHS_FOLDER = 'graphs';
export const STEPS_FOLDER = 'decommission';
export const RELEASE_SCRIPT = `${STEPS_FOLDER}/release.sh`;
/** In the `folders` layout, what all deployments need of the cluster. */
export const PREREQUISITES_FILE = `${CLUSTER_FOLDER}/README.md`;

/** The folder of whatever the `flat` layout holds. */
export const TOP = '.';

export function inFolder(folder: string, file: string): string {
  return folder === TOP ? file : `${folder}/${file}`;
}

/** The folder that a file belongs to: its deployment's, that of the graphs, or the top. */
export function folderOfPath(file: string): string {
  const [first = TOP, second] = file.split('/');
  return second === undefined || first === HELD_BACK_FOLDER || first === STEPS_FOLDER ? TOP : first;
}

/** A file's path as the kustomization and the report of its folder write it. */
export function fromOwnFolder(file: string): string {
  return folderOfPath(file) === TOP ? file : file.slice(file.indexOf('/') + 1);
}

export function objectFile(service: string, kind: string, name: string, isHeldBack: boolean): string {
  return manifestFile(`${service}-${kind.toLowerCase()}-${name}`, isHeldBack);
}

export function graphFile(name: string): string {
  return manifestFile(`rgd-${name}`, false);
}

export function instanceFile(name: string, isHeldBack: boolean): string {
  return manifestFile(`instance-${name}`, isHeldBack);
}

/** The name of the graph or instance in a file. */
export function nameInPath(file: string): string {
  return file.replace(/^(.*\/)?(rgd|instance)-|\.yaml$/g, '');
}

export function isReportPath(file: string): boolean {
  return file === PREREQUISITES_FILE || file.split('/').at(-1) === REPORT_FILE;
}

export function isHeldBackPath(file: string): boolean {
  return file.split('/').at(-2) === HELD_BACK_FOLDER;
}

function manifestFile(name: string, isHeldBack: boolean): string {
  return isHeldBack ? `${HELD_BACK_FOLDER}/${name}.yaml` : `${name}.yaml`;
}
