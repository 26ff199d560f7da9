import { valueAt } from '../mapping/combine.js';
import type { Fields } from '../mapping/map-attributes.js';
import { tagsPathOf } from '../mapping/omission.js';
import { tagsIn } from '../mapping/tags.js';
import type { Root, StackEntry } from '../model/estate.js';
import { mapValue, printableText } from '../model/value.js';
import { awsCommand, shellWord } from '../text/shell.js';
import type { FactBook } from './facts.js';
import { fillCall } from './sighting.js';
import type { Subject } from './subject.js';

/** The AWS CLI command that finds a resource by hand, or shows it once it is identified. */
export function commandFor(subject: Subject, fields: Fields, root: Root | undefined, book: FactBook): string {
  const { kind, resource } = subject;
  const region = book.text(subject, 'region');
  const isIdentified = book.key(subject) !== undefined;
  if (!isIdentified && resource.stackEntry) return stackResourceCommand(resource.stackEntry, root?.stack, region);

  const spec = mapValue(fields);
  function textFor(name: string): string | undefined {
    const isFact = Object.hasOwn(kind.facts, name) || ['region', 'account', 'partition'].includes(name);
    if (isFact) return book.text(subject, name);
    if (!name.startsWith('tag:')) return printableText(valueAt(spec, name));
    return tagsIn(valueAt(spec, tagsPathOf(kind) ?? 'tags')).get(name.slice('tag:'.length));
  }

  const { reads, lookups = [], find } = kind.live;
  const listings = find.map((step) => step.call).toReversed();
  const templates = isIdentified ? [reads[0].call, ...listings] : [...lookups, ...listings];
  for (const template of templates) {
    const args = fillCall(template, textFor);
    if (args) return awsCommand(args, region);
  }
  return awsCommand([...reads[0].call.split(' ').slice(0, 2), 'help'], region);
}

/** A nested stack's name is generated too, so its command asks for that first. */
function stackResourceCommand(entry: StackEntry, rootStack: string | undefined, region: string | undefined): string {
  const describe = (stack: string, logicalId: string): string =>
    [
      `aws cloudformation describe-stack-resource --stack-name ${stack}`,
      `--logical-resource-id ${shellWord(logicalId)}`,
      '--query StackResourceDetail.PhysicalResourceId --output text',
      ...(region === undefined ? [] : [`--region ${shellWord(region)}`]),
    ].join(' ');

  if (entry.stack !== undefined) return describe(shellWord(entry.stack), entry.logicalId);
  const outermost = rootStack === undefined ? '"$STACK_NAME"' : shellWord(rootStack);
  const stack = entry.nesting.reduce((parent, logicalId) => `"$(${describe(parent, logicalId)})"`, outermost);
  return describe(stack, entry.logicalId);
}
