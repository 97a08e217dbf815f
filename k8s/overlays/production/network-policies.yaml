# Policies add up: a connection is allowed if any of them allows it.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {name: windvane-among-themselves}
spec:
  podSelector: &windvane
    matchLabels: {app.kubernetes.io/name: windvane}
  policyTypes: [Ingress, Egress]
  ingress:
    - ports: [{port: 8000}]
      from:
        - podSelector: *windvane
        - podSelector: # Some controllers start a Gateway's proxy in its own namespace.
            matchLabels: {gateway.networking.k8s.io/gateway-name: windvane}
        - namespaceSelector: # Label the namespaces of your Gateway's proxy, Prometheus and pipelines.
            matchLabels: {windvane/access: allowed}
  egress:
    - ports: [{port: 8000}]
      to: [{podSelector: *windvane}]
    - ports: [{port: 53, protocol: UDP}, {port: 53, protocol: TCP}]
    - ports: [{port: 4318}] # An OpenTelemetry collector.
      to: [{namespaceSelector: {}}]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {name: windvane-to-the-database}
spec:
  podSelector:
    matchExpressions:
      - {key: app.kubernetes.io/component, operator: In, values: [gateway, runs, worker]}
  policyTypes: [Egress]
  egress:
    - ports: [{port: 5432}]
---
# The gateway calls providers, and workers call webhooks and MLflow. Add the ports of any that are not HTTPS.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {name: windvane-to-the-outside}
spec:
  policyTypes: [Egress]
  podSelector:
    matchExpressions:
      - {key: app.kubernetes.io/component, operator: In, values: [gateway, worker]}
  egress:
    - ports: [{port: 443}]
