interface Prompt {
  readonly name: string;
  readonly title: string;
  readonly description: string;
  text(path: string): string;
}

const NEVER =
  'Never write or edit a manifest, invent an identifier, change the IaC, or run a command against AWS or a cluster.';

export const INSTRUCTIONS =
  'Converts CloudFormation, Terraform, Pulumi and Crossplane code to ACK adoption manifests and kro graphs. ' +
  `Call detect_iac, then run_adoption; for a folder with earlier runs, status first. The folder remembers options. ` +
  `For pasted code, call generate_manifest. ${NEVER}`;

export const PROMPTS: readonly Prompt[] = [
  {
    name: 'adopt',
    title: 'Adopt resources with ACK',
    description: 'Convert the IaC in a folder to ACK manifests, and say what is left to do.',
    text: (path) =>
      [
        `Move the AWS resources that the IaC in ${path} deployed under ACK, with nothing recreated, ` +
          'changed or deleted.',
        '1. Call detect_iac. Ask me for the region, account or stack name if they are unknown.',
        '2. Call run_adoption with what I tell you, and with gated if the output folder is new.',
        '3. Tell me the totals, any errors, and why the rest is not ready.',
        '4. If discovery is needed, give me the command for discover.sh. When I have run it, ' +
          'call run_adoption with discovered.',
        '5. Show me the Prerequisites and Verify and roll back sections, through read_output.',
        '6. When I have applied the folder and saved the cluster files, call promote.',
        NEVER,
      ].join('\n'),
  },
  {
    name: 'decommission',
    title: 'Leave the old IaC',
    description: 'Release adopted resources from the IaC without deleting them.',
    text: (path) =>
      [
        `Help me release the resources that ACK has adopted from the IaC in ${path}, without deleting any.`,
        '1. Ask me for the saved kubectl output and controller logs that the report describes, ' +
          'and call verify_adoption.',
        '2. Stop if any object is not adopted, or was created instead of adopted.',
        '3. Call read_output with the section Decommission, and walk me through it.',
        '4. Name what stays in the IaC and still refers to something released.',
        '5. Have me save the file that its steps name, and call check on it before I go on.',
        '6. When I say that the IaC has let go, call release for those objects.',
        NEVER,
      ].join('\n'),
  },
];
