import { UsageError } from '../model/diagnostic.js';
import { LIMITS } from '../model/limits.js';
import { CONFIG_FILE } from '../workspace/init-paths.js';

/** In order: a program may quote a template, and HCL a program. */
const LANGUAGES: readonly (readonly [RegExp, filename: string])[] = [
  [/^[ \t]*(resource|module|variable|provider|data) +"[^"\n]+".*\{/m, 'main.tf'],
  [/^[ \t]*(import|from) pulumi(_aws)?\b/m, '__main__.py'],
  [/['"]@pulumi\//, 'index.ts'],
  [/^\s*\{[\s\S]*"Resources"\s*:/, 'template.json'],
  [/^[ \t]*Resources\s*:/m, 'template.yaml'],
  [/apiVersion"?: *["']?[\w.]+\.(upbound|crossplane)\.io\//, 'resources.yaml'],
];

/** The files of a folder that would hold nothing but this code. */
export function pastedFiles(pasted: string, filename?: string, settings?: string): Record<string, string> {
  if (Buffer.byteLength(pasted) > LIMITS.sourceFileBytes) {
    throw new UsageError(
      `code is larger than the limit of ${LIMITS.sourceFileBytes / 1024 / 1024} MiB. Split it into files.`,
    );
  }
  const text = pasted.replace(/^\uFEFF/, '');
  const code = /^\s*```.*\r?\n([\s\S]*?)```\s*$/.exec(text)?.[1] ?? text;
  const name = filename?.split(/[\\/]/).at(-1) || LANGUAGES.find(([pattern]) => pattern.test(code))?.[1];
  if (name === undefined) {
    throw new UsageError(
      'The language of code is not recognised. Give Terraform blocks, a template with its Resources key, or a Pulumi ' +
        'program with its imports; or name it with filename, such as main.tf.',
    );
  }
  return { [name]: code, ...(settings === undefined ? {} : { [CONFIG_FILE]: settings }) };
}
