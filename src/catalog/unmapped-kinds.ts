import { readPackageJson } from '../package-files.js';

/** These controllers are GA, but which Kinds they have is not known here. */
const UNREAD_CONTROLLERS = /^(?:aws_|AWS::)(dsql|glue|s3files)(?:_|::)/i;

let kindsByType: ReadonlyMap<string, string> | undefined;

/** The Kinds of GA controllers that have no mapping, such as `ram/ResourceShare`, each with its IaC types. */
export function unmappedKinds(): Readonly<Record<string, readonly string[]>> {
  return readPackageJson<Record<string, string[]>>('data/unmapped-kinds.json');
}

/** What ACK offers for an IaC type that has no mapping. Undefined if it offers nothing. */
export function unmappedKindOf(type: string): { readonly service: string; readonly kind?: string } | undefined {
  kindsByType ??= new Map(Object.entries(unmappedKinds()).flatMap(([id, types]) => types.map((each) => [each, id])));
  const [service = UNREAD_CONTROLLERS.exec(type)?.[1]?.toLowerCase(), kind] = kindsByType.get(type)?.split('/') ?? [];
  return service === undefined ? undefined : { service, kind };
}
