import { valueAt } from '../../mapping/combine.js';
import { tagsPathOf } from '../../mapping/fields.js';
import type { Fields } from '../../mapping/map-attributes.js';
import { tagsIn } from '../../mapping/tags.js';
import { mapValue, printableText } from '../../model/value.js';
import { awsCommand } from '../../text/shell.js';
import type { FactBook } from './facts.js';
import { fillCall } from './live-reader.js';
import type { Subject } from './subject.js';

/** The AWS CLI command that finds a resource by hand, or shows it once it is identified. */
export function commandFor(subject: Subject, fields: Fields, book: FactBook): string {
  const { kind, resource } = subject;
  const region = book.text(subject, 'region');
  const isIdentified = book.key(subject) !== undefined;
  if (!isIdentified && resource.lookUpCommand) return resource.lookUpCommand(region);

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
