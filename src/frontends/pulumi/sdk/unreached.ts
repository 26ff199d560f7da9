import { scopeOf } from '../interpreter/bindings.js';
import type { Interpreter } from '../interpreter/interpreter.js';
import { callsIn, dottedName } from '../syntax.js';
import { resourceClassOf } from './classes.js';
import type { Stack } from './stack.js';

/** Says where an AWS constructor stands that the run never came to, so that none is left out without a word. */
export function reportUnreached({ modules, findings }: Interpreter, stack: Stack): void {
  for (const scope of modules.scopes.values()) {
    for (const { callee, at } of callsIn(scope.program.body)) {
      const [head = '', ...rest] = dottedName(callee);
      const imported = scopeOf(head, scope)?.variables.entries.get(head);
      if (imported?.is !== 'external' || stack.reachedCalls.has(at)) continue;
      const token = resourceClassOf([imported.path, ...rest].join('.'))?.token;
      if (!token?.startsWith('aws:')) continue;
      findings.report({
        severity: 'note',
        code: 'not-reached',
        message: `This ${token} is not in the inventory: the program does not reach it with the configuration given.`,
        remedy: 'If it is deployed, pass --stack, --var or a stack export.',
        at,
      });
    }
  }
}
