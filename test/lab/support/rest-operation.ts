import { existsSync, readdirSync, readFileSync } from 'node:fs';
import type { IncomingHttpHeaders } from 'node:http';
import { join } from 'node:path';

/** The models of the services whose folder is not named after their signing name. */
const MODEL_FOLDERS = new Map([
  ['apigateway', ['apigateway', 'apigatewayv2']],
  ['aps', ['amp']],
  ['elasticfilesystem', ['efs']],
  ['es', ['opensearch']],
]);

interface Model {
  readonly operations: Record<string, { http: { method: string; requestUri: string }; input?: { shape: string } }>;
  readonly shapes: Record<string, { required?: string[]; members?: Record<string, Member> }>;
}

interface Member {
  readonly location?: string;
  readonly locationName?: string;
}

interface Route {
  readonly operation: string;
  readonly method: string;
  readonly path: RegExp;
  /** Query parameters and headers that the operation always sends, as `name` or `name=value`. */
  readonly markers: readonly string[];
}

const routesByService = new Map<string, Route[]>();

/** A REST request does not name its operation, so it is looked up in the API models that the AWS CLI ships. */
export function restOperation(
  service: string,
  request: { readonly method: string; readonly path: string; readonly headers: IncomingHttpHeaders },
): string | undefined {
  const routes = routesByService.get(service) ?? (MODEL_FOLDERS.get(service) ?? [service]).flatMap(readRoutes);
  routesByService.set(service, routes);

  const url = new URL(request.path, 'http://localhost');
  function isSent(marker: string): boolean {
    const [name = '', value] = marker.split('=');
    if (value !== undefined) return url.searchParams.get(name) === value;
    return url.searchParams.has(name) || name.toLowerCase() in request.headers;
  }
  const matching = routes.filter(
    ({ method, path, markers }) => method === request.method && path.test(url.pathname) && markers.every(isSent),
  );
  // The most specific wins; of two names for one route, the longer is the one in use (GetBucketLifecycleConfiguration).
  matching.sort((a, b) => b.markers.length - a.markers.length || b.operation.length - a.operation.length);
  const named = matching.find(({ operation }) => operation === url.searchParams.get('x-id'));
  return (named ?? matching.find(({ operation }) => operation !== 'ListDirectoryBuckets'))?.operation;
}

function readRoutes(folder: string): Route[] {
  const libraries = join(process.env.ACK_LAB_TOOLS ?? '', 'cli/lib');
  const versions = readdirSync(libraries)
    .map((python) => join(libraries, python, 'site-packages/awscli/botocore/data', folder))
    .find(existsSync);
  if (!versions) return [];
  const latest = readdirSync(versions).sort().at(-1) ?? '';
  const model: Model = JSON.parse(readFileSync(join(versions, latest, 'service-2.json'), 'utf8'));

  return Object.entries(model.operations).flatMap(([operation, { http, input }]) => {
    const [template = '', query] = http.requestUri.split('?');
    // Every operation of a service that is not REST has this one route.
    if (http.method === 'POST' && http.requestUri === '/') return [];
    const { required = [], members = {} } = model.shapes[input?.shape ?? ''] ?? {};
    const sent = required
      .map((name) => members[name])
      .flatMap((member) => (/^(querystring|header)$/.test(member?.location ?? '') ? (member?.locationName ?? []) : []));
    const pattern = template.replace(/\/$/, '').replace(/\{[\w-]+(\+)?\}/g, (_, greedy) => (greedy ? '.+' : '[^/]+'));
    const markers = [...(query?.split('&') ?? []), ...sent];
    return { operation, method: http.method, path: new RegExp(`^${pattern}/?$`), markers };
  });
}
