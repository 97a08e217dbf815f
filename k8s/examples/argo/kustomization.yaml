# A release that waits for a gate, beside overlays/production: docs/pipelines.md.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: releases
resources: [namespace.yaml, service-account.yaml, workflow.yaml]
configMapGenerator:
  - name: release-study
    files: [study.yaml] # List its document and its question table here too.
    options: {disableNameSuffixHash: true} # kustomize would not rename it within a workflow.
