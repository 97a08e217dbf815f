# With no keys, this is what keeps other namespaces out. A port-forward still gets in.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {name: windvane-own-namespace-only}
spec:
  podSelector: {}
  ingress:
    - from: [{podSelector: {}}]
