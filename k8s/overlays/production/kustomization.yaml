# Create the Secrets first, and name your image here and your host in gateway-api.yaml: docs/deploying.md.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: windvane
resources:
  - ../../base
  - autoscaling.yaml
  - disruption-budgets.yaml
  - gateway-api.yaml
  - network-policies.yaml
components:
  - ../../components/drift
  # - ../../components/keda
  # - ../../components/teams
images:
  - {name: windvane, newName: registry.example.com/windvane, newTag: 0.1.0}
patches:
  - path: spread.yaml
    target: {kind: Deployment}
  - path: scale-on-cpu.yaml
    target: {kind: HorizontalPodAutoscaler}
