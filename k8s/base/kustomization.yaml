apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: windvane
resources:
  - namespace.yaml
  - prompts.yaml
  - gateway.yaml
  - scoring.yaml
  - runs.yaml
  - worker.yaml
  - services.yaml
labels:
  - pairs: {app.kubernetes.io/name: windvane}
    includeSelectors: true
patches:
  - path: patches/every-pod.yaml
    target: {kind: Deployment}
  - path: patches/database.yaml
    target: {kind: Deployment, labelSelector: windvane/database=needed}
configMapGenerator:
  - name: windvane-providers
    files: [providers.yaml]
