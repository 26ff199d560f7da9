import type { Diagnostic } from '../model/diagnostic.js';
import type { Flavour, Root } from '../model/estate.js';
import type { RootSettings } from '../model/settings.js';
import type { Settings } from './settings.js';

interface ValueFiles {
  readonly flag: string;
  readonly readBy: Flavour;
  readonly tool: string;
  filesIn(settings: RootSettings): readonly string[];
}

const VALUE_FILES: readonly ValueFiles[] = [
  {
    flag: '--var-file',
    readBy: 'terraform',
    tool: 'Terraform',
    filesIn: ({ variables }) => variables.flatMap((source) => ('file' in source ? [source.file] : [])),
  },
  { flag: '--parameters', readBy: 'cloudformation', tool: 'CloudFormation', filesIn: (own) => own.parameterFiles },
];

/** Files of values that were given only to roots of another flavour. Defaults would stand in for them unnoticed. */
export function unreadValueFiles(settings: Settings, roots: readonly Root[]): Diagnostic[] {
  return VALUE_FILES.flatMap(({ flag, readBy, tool, filesIn }) => {
    const filesOf = ({ id }: Root): readonly string[] => filesIn(settings.forRoot(id));
    const read = new Set(roots.filter(({ flavour }) => flavour === readBy).flatMap(filesOf));
    const unread = new Set(roots.flatMap(filesOf).filter((file) => !read.has(file)));
    return Array.from(unread, (file) => ({
      severity: 'error',
      code: 'unread-values',
      message: `${file} was not read: ${flag} is for ${tool}, and no such root takes it.`,
      remedy:
        'Give the values with --var. Terraform also takes --var-file, CloudFormation --parameters, ' +
        'and Pulumi the file of its --stack.',
      at: { file, line: 1 },
    }));
  });
}
