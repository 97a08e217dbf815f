# Gives every service the keys file, from the Secret windvane-teams.
# The services still call each other with the first key of WINDVANE_API_KEYS.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
patches:
  - path: keys-file.yaml
    target: {kind: Deployment}
