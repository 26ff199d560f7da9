apiVersion: apiextensions.crossplane.io/v2
kind: CompositeResourceDefinition
metadata:
  name: workers.example.org
spec:
  group: example.org
  names: { kind: Worker, plural: workers }
  versions:
    - name: v1
      served: true
      referenceable: true
      schema:
        openAPIV3Schema:
          type: object
          properties:
            spec:
              type: object
              required: [name]
              properties:
                name: { type: string }
                delay: { type: integer, default: 0 }
---
apiVersion: apiextensions.crossplane.io/v1
kind: Composition
metadata:
  name: worker
spec:
  compositeTypeRef: { apiVersion: example.org/v1, kind: Worker }
  mode: Pipeline
  pipeline:
    - step: queues
      functionRef: { name: function-patch-and-transform }
      input:
        apiVersion: pt.fn.crossplane.io/v1beta1
        kind: Resources
        resources:
          - name: jobs
            base:
              apiVersion: sqs.aws.m.upbound.io/v1beta1
              kind: Queue
              spec: { forProvider: { region: eu-west-1 } }
            patches:
              - { fromFieldPath: spec.name, toFieldPath: spec.forProvider.name }
              - { fromFieldPath: spec.name, toFieldPath: metadata.name }
              - { fromFieldPath: spec.delay, toFieldPath: spec.forProvider.delaySeconds }
          - name: artifacts
            base:
              apiVersion: s3.aws.m.upbound.io/v1beta1
              kind: Bucket
              spec: { forProvider: { region: eu-west-1 } }
            patches:
              - fromFieldPath: spec.name
                toFieldPath: metadata.name
                transforms:
                  - { type: string, string: { type: Format, fmt: acme-%s-artifacts } }
---
apiVersion: example.org/v1
kind: Worker
metadata: { name: orders, namespace: shop }
spec: { name: orders, delay: 5 }
