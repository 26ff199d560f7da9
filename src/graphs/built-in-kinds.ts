import { pluralOf } from './cel/names.js';

const KINDS = `apiservice binding certificatesigningrequest clusterrole clusterrolebinding componentstatus configmap
  controllerrevision cronjob csidriver csinode csistoragecapacity customresourcedefinition daemonset deployment
  deviceclass endpoint endpointslice event flowschema horizontalpodautoscaler ingress ingressclass ipaddress job lease
  limitrange list namespace networkpolicy node persistentvolume persistentvolumeclaim pod poddisruptionbudget
  podtemplate priorityclass replicaset replicationcontroller resourceclaim resourcequota resourceslice role rolebinding
  runtimeclass secret service serviceaccount servicecidr statefulset storageclass volumeattachment`;

const PLURALS = new Set(KINDS.split(/\s+/).map(pluralOf));

/** Whether Kubernetes has a resource of this name, so that `kubectl get` would show that one instead. */
export function isBuiltIn(name: string): boolean {
  return PLURALS.has(pluralOf(name.replaceAll('-', '')));
}
