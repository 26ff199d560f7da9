import { DIALECTS } from '../mapping/dialects.js';
import type { Kind } from '../mapping/kind.js';
import { UsageError } from '../model/diagnostic.js';
import { nearestOf } from '../text/nearest.js';

/** The Kinds that `--type` leaves: all, without it. A type is a service, a Kind, or either dialect's type. */
export function kindsOfTypes(types: readonly string[], kinds: readonly Kind[]): readonly Kind[] {
  if (types.length === 0) return kinds;
  const chosen = new Set(
    types.flatMap((type) => {
      const named = kinds.filter((kind) => spellingsOf(kind).some((one) => one.toLowerCase() === type.toLowerCase()));
      if (named.length > 0) return named;
      const nearest = nearestOf(type, kinds.flatMap(spellingsOf));
      throw new UsageError(
        `No Kind has the type ${JSON.stringify(type)}.${nearest ? ` Did you mean ${nearest}?` : ''} ` +
          'Give one such as sqs, sqs/Queue, aws_sqs_queue or AWS::SQS::Queue.',
      );
    }),
  );
  return kinds.filter((kind) => chosen.has(kind));
}

function spellingsOf(kind: Kind): string[] {
  const types = DIALECTS.flatMap((dialect) => kind[dialect].sources.map(({ type }) => type));
  return [kind.service, kind.id, kind.name, ...types];
}
