import { blocks, codeBlock } from '../markdown.js';
import { NONE, type ReportInput } from './context.js';

export function verifyAndRollBack({ manifests, graphs }: ReportInput): string {
  if (manifests.files.every((file) => file.isHeldBack))
    return blocks(NONE, codeBlock('sh', ['kubectl apply --dry-run=client -k .']));
  const installGraphs = graphs.flatMap(({ name }) => [
    `kubectl apply -f rgd-${name}.yaml`,
    `kubectl wait --for=jsonpath='{.status.state}'=Active resourcegraphdefinition/${name}`,
  ]);
  return blocks(
    '**1. Check the files.**',
    codeBlock('sh', [...installGraphs, 'kubectl apply --dry-run=client -k .']),
    '**2. Observe.** Generate with `--observe`, so that nothing can be written, and apply.',
    codeBlock('sh', ['kubectl apply -k .']),
    '**3. Promote.** Delete the read-only objects, generate without `--observe`, and apply again.',
    codeBlock('sh', ['kubectl delete -k .', 'kubectl apply -k .']),
    '**Roll back.** Deleting an object leaves its AWS resource as it is.',
    codeBlock('sh', ['kubectl delete -k .']),
  );
}
