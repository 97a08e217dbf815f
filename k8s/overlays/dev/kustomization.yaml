# For a cluster of your own, such as kind. It has no keys and no passwords: reach it with a port-forward.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: windvane
resources:
  - ../../base
  - postgres.yaml
  - network-policy.yaml
images:
  - {name: windvane, newTag: dev}
patches:
  - path: no-keys.yaml
    target: {kind: Deployment}
  - path: own-database.yaml
    target: {kind: Deployment, labelSelector: windvane/database=needed}
