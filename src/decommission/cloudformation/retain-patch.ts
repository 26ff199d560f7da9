import { InputError } from '../../model/diagnostic.js';
import type { StackOutline } from '../../model/stack-outline.js';
import { code, plain } from '../../text/markdown.js';
import type { FileEdit } from '../patch/edit.js';
import type { Repository } from '../patch/repository.js';
import { addRetain } from './add-retain.js';

export interface RetainPatch {
  readonly edits: readonly FileEdit[];
  /** What the patch cannot reach, in Markdown. */
  readonly byHand: readonly string[];
}

/** The edits that put Retain in every template of a stack. */
export function retainPatch({ sources }: StackOutline, repository: Repository): RetainPatch {
  const edits = new Map<string, FileEdit>();
  const byHand: string[] = [];
  for (const [source, opened] of sources) {
    const file = repository.targetOf(source);
    const wholeFile = (reason: string): number => byHand.push(`every resource of ${code(source)}, since ${reason}`);
    try {
      const text = repository.read(source);
      const retained = text && addRetain(source, text.before, opened);
      if (!text || !retained) wholeFile(text ? 'it is not laid out as a template' : 'it is not UTF-8');
      else if (!repository.holds(file) && retained.splices.length > 0) wholeFile('it lies outside the repository');
      else {
        const { splices, secretLines, left } = retained;
        if (splices.length > 0) edits.set(file, { ...text, file, from: file, splices, secretLines });
        for (const { name, line } of left) byHand.push(`${code(name)} (${plain(source)}:${line})`);
      }
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      wholeFile('it cannot be read');
    }
  }
  return { edits: [...edits.values()], byHand };
}
