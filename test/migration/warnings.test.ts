import { describe, expect, it } from 'vitest';
import { connect } from '../mcp/support.js';
import { ackAdopt } from '../support/cli.js';
import { migration, queue, removed, TRUSTED } from './support.js';

describe('a warning that only one run gives', () => {
  const UNMANAGED = 'releases aws_sqs_queue.a, which is read-only, so nothing manages it';

  function amongThirtyOthers() {
    const unused = Array.from({ length: 30 }, (_, index) => `unused${index}: 1`).join(', ');
    const folder = migration({ 'main.tf': queue('a') + queue('b'), 'ack-adopt.yaml': `vars: { ${unused} }\n` });
    folder.generate(...TRUSTED, '--gated');
    folder.edit('main.tf', queue('b') + removed('aws_sqs_queue.a'));
    return folder;
  }

  it('is printed, and not counted among those of the report', () => {
    const { directory, text } = amongThirtyOthers();
    const { stderr } = ackAdopt(['generate', directory, ...TRUSTED]);
    expect(text('ADOPTION_REPORT.md')).not.toContain('so nothing manages it');
    expect(stderr).toContain(UNMANAGED);
    expect(stderr).toContain('The report has 20 more warnings.');
  });

  it("is in a tool's result", async () => {
    const { call } = await connect(amongThirtyOthers().directory);
    expect((await call('run_adoption', { path: '.' })).text).toContain(UNMANAGED);
  });
});
