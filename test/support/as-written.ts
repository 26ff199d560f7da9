import { compile } from '../../src/compile.js';
import { isKnown } from '../../src/model/contents.js';
import { toJson } from '../../src/model/json.js';
import { project } from './project.js';

/**
 * Reads every declared argument of the root module's resources back through a reference, without state, and holds each
 * that comes out known against the state of a real apply.
 */
export async function readBack(source: string, state, where) {
  const planOf = async (text) =>
    (await compile({ directory: project({ 'main.tf': text }), flat: true, ...where })).plan;
  const stored = new Map(
    state.resources.map(({ type, name, instances }) => [`${type}.${name}`, instances[0]?.attributes]),
  );
  const probes = (await planOf(source)).estate.resources
    .filter(({ address }) => stored.has(address))
    .flatMap(({ address, attributes }) => [...attributes.entries.keys()].map((name) => [address, name]));
  const inputs = probes.map(([address, name]) => `${address}.${name}`);
  const plan = await planOf(`${source}\nresource "terraform_data" "probe" { input = [${inputs.join(', ')}] }`);
  const { items } = plan.estate.resources.find(({ type }) => type === 'terraform_data').attributes.entries.get('input');

  const known = {};
  const wrong = [];
  for (const [index, [address, name]] of probes.entries()) {
    compare(`${address}.${name}`, items[index], stored.get(address)[name]);
  }
  function compare(path, reference, deployed) {
    const value = plan.resolve(reference);
    if (value.is === 'map') {
      for (const [key, child] of value.entries) compare(`${path}.${key}`, child, deployed?.[key]);
    } else if (value.is === 'list') {
      for (const [index, item] of value.items.entries()) compare(`${path}.${index}`, item, deployed?.[index]);
    } else if (isKnown(value)) {
      known[path] = toJson(value);
      // Without the provider's schema, a number that is given for a string stays a number.
      if (String(toJson(value)) !== String(deployed)) wrong.push({ path, ours: toJson(value), deployed });
    }
  }
  return { known, wrong };
}
