import { ACK_TAG_PREFIX, GRAPH_TAGS } from '../../mapping/tags.js';
import { distinct } from '../../model/collections.js';
import type { Resource } from '../../model/estate.js';
import type { ProviderOutline } from '../../model/stack-outline.js';
import { blocks, bullets, code, codeBlock } from '../../text/markdown.js';
import { shellWord } from '../../text/shell.js';

/** How to keep each provider of these resources from stripping ACK's and kro's tags. Undefined if none would. */
export function ignoreTagsStep(resources: readonly Resource[], stackFlag: string): string | undefined {
  const [native, classic] = [true, false].map((isNative) =>
    resources.filter(({ dialect }) => (dialect === 'cloudformation') === isNative),
  );
  const providers = distinct((classic ?? []).flatMap(({ provider }) => provider ?? [])).filter(stripsTags);
  const commands = providers
    .filter(({ name, ignoreTags }) => name === undefined && ignoreTags)
    .map((provider) => `pulumi config set${stackFlag} --plaintext aws:ignoreTags ${shellWord(settingFor(provider))}`);
  const notes = providers.flatMap((provider) => {
    const { name, ignoreTags } = provider;
    const owner = name === undefined ? 'the default provider' : `the provider ${code(name)}`;
    const setting = code(settingFor(provider));
    if (!ignoreTags) return `Add ${setting} to the \`ignoreTags\` of ${owner}, whose present value is not known.`;
    return name === undefined ? [] : `Give ${owner}, which reads no config, the argument \`ignoreTags\`: ${setting}.`;
  });
  if (native?.length)
    notes.push('The `aws-native` provider cannot ignore tags. Run no `pulumi refresh` until the release.');
  if (commands.length + notes.length === 0) return undefined;
  return blocks(
    "**Ignore ACK's tags,** before the objects are promoted, or an update may strip them.",
    commands.length > 0 && codeBlock('sh', commands),
    notes.length > 0 && bullets(notes),
  );
}

function stripsTags({ ignoreTags }: ProviderOutline): boolean {
  return !ignoreTags?.keyPrefixes.includes(ACK_TAG_PREFIX) || GRAPH_TAGS.some((tag) => !ignoreTags.keys.includes(tag));
}

/** The whole value, with what it has already, since setting one index would overwrite an entry. */
function settingFor({ ignoreTags }: ProviderOutline): string {
  return JSON.stringify({
    keyPrefixes: distinct([...(ignoreTags?.keyPrefixes ?? []), ACK_TAG_PREFIX]),
    keys: distinct([...(ignoreTags?.keys ?? []), ...GRAPH_TAGS]),
  });
}
