# Not Windvane's own namespace: the containers that Argo adds to a pod do not meet the restricted profile.
apiVersion: v1
kind: Namespace
metadata:
  name: releases
  labels:
    windvane/access: allowed # Lets its pods through Windvane's network policy.
    pod-security.kubernetes.io/enforce: baseline
