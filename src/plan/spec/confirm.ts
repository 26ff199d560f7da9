import { computedFrom } from '../../eval/operators.js';
import { entriesOf, itemsOf } from '../../mapping/combine.js';
import { contentsOf } from '../../model/contents.js';
import { asSecret, listValue, mapValue, type Value } from '../../model/value.js';
import { isBorneOut, isIdentical, isReprinted, isSameDocument } from '../compare.js';

/** What must agree in two JSON documents. `reprinted-text` is for evidence that has lost their whitespace. */
export type Comparison = 'meaning' | 'text' | 'reprinted-text';

/**
 * The deployed value, keeping the derivations of the parts of the source that it confirms. What the source marks as
 * secret stays secret, however evidence came by it.
 */
export function confirm(declared: Value | undefined, deployed: Value, by: Comparison): Value {
  if (!declared) return deployed;
  if (declared.secret) return asSecret(deployed);
  if (isIdentical(declared, deployed) || (by === 'reprinted-text' && isReprinted(declared, deployed))) return declared;

  if (declared.is === 'map' && deployed.is === 'map') {
    const ours = new Map(entriesOf(declared));
    const entries = entriesOf(deployed).map(([key, child]) => [key, confirm(ours.get(key), child, by)] as const);
    return stillDerived(declared, mapValue(entries));
  }
  if (declared.is === 'list' && deployed.is === 'list') {
    return stillDerived(declared, listValue(confirmItems(itemsOf(declared), itemsOf(deployed), by)));
  }

  if (contentsOf(declared).secret) return asSecret(deployed);
  const meansTheSame = declared.is === 'unknown' || (by === 'meaning' && isSameDocument(declared, deployed));
  const { at, from, refersTo } = declared;
  return meansTheSame ? { ...deployed, at, from, refersTo } : stillDerived(declared, deployed);
}

function confirmItems(declared: readonly Value[], deployed: readonly Value[], by: Comparison): Value[] {
  const unpaired = new Set(declared);
  const partners = deployed.map((item) => {
    const partner = [...unpaired].find((candidate) => isBorneOut(candidate, item));
    if (partner) unpaired.delete(partner);
    return partner;
  });
  // There is no telling which of the remaining items an unmatched secret became.
  const hidesSecret = [...unpaired].some((item) => contentsOf(item).secret);
  return deployed.map((item, index) => {
    const partner = partners[index];
    if (partner) return confirm(partner, item, by);
    return hidesSecret ? asSecret(item) : item;
  });
}

function stillDerived(declared: Value, value: Value): Value {
  return declared.from ? computedFrom([declared], value) : value;
}
