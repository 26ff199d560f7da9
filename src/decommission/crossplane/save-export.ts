/** Prints what `check-export` reads. */
export const SAVE_EXPORT = 'kubectl get managed,composite --all-namespaces --show-managed-fields -o json';
