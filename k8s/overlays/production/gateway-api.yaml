# One host serves the whole API, as `windvane serve` does on one port.
# With a Gateway that you share, delete this one and name yours in the routes' `parentRefs`.
apiVersion: gateway.networking.k8s.io/v1
kind: Gateway
metadata: {name: windvane}
spec:
  gatewayClassName: your-class # One of `kubectl get gatewayclass`.
  listeners:
    - {name: http, protocol: HTTP, port: 80}
    - name: https
      protocol: HTTPS
      port: 443
      tls:
        certificateRefs: [{name: windvane-tls}]
---
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: windvane}
spec:
  parentRefs: [{name: windvane, sectionName: https}]
  hostnames: [windvane.example.com]
  rules: # The longest prefix wins. Events and batches are streams that last, so no rule has a deadline.
    - backendRefs: [{name: windvane-runs, port: 8000}]
      timeouts: {request: 0s}
      matches:
        - path: {type: PathPrefix, value: /}
    - backendRefs: [{name: windvane-prompts, port: 8000}]
      timeouts: {request: 0s}
      matches:
        - path: {type: PathPrefix, value: /v1/prompts}
        - path: {type: PathPrefix, value: /v1/documents}
        - path: {type: PathPrefix, value: /v1/questions}
        - path: {type: PathPrefix, value: /v1/paraphrases}
    - backendRefs: [{name: windvane-gateway, port: 8000}]
      timeouts: {request: 0s}
      matches:
        - path: {type: PathPrefix, value: /v1/generations}
        - path: {type: PathPrefix, value: /v1/chat}
        - path: {type: PathPrefix, value: /v1/models}
        - path: {type: PathPrefix, value: /v1/model-card}
        - path: {type: PathPrefix, value: /v1/idempotency-keys}
        - path: {type: PathPrefix, value: /v1/usage}
    - backendRefs: [{name: windvane-scoring, port: 8000}]
      timeouts: {request: 0s}
      matches:
        - path: {type: PathPrefix, value: /v1/scores}
        - path: {type: PathPrefix, value: /v1/grades}
        - path: {type: PathPrefix, value: /v1/entailment-model}
        - path: {type: PathPrefix, value: /v1/judge-samples}
        - path: {type: PathPrefix, value: /v1/responses}
        - path: {type: PathPrefix, value: /v1/power}
---
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: windvane-to-https}
spec:
  parentRefs: [{name: windvane, sectionName: http}]
  hostnames: [windvane.example.com]
  rules:
    - filters:
        - type: RequestRedirect
          requestRedirect: {scheme: https, statusCode: 301}
