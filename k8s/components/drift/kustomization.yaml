# Reruns a study each night, and fails if the model has become worse than in its last passing run.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
resources: [cronjob.yaml]
configMapGenerator:
  - name: windvane-drift-study
    files: [study.yaml] # List its document and its question table here too.
