# One host serves the whole API, as `windvane serve` does on one port.
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: windvane
  annotations: # For another controller, allow the same: large bodies, and streams that last.
    nginx.ingress.kubernetes.io/proxy-body-size: 4g
    nginx.ingress.kubernetes.io/proxy-request-buffering: "off"
    nginx.ingress.kubernetes.io/proxy-buffering: "off"
    nginx.ingress.kubernetes.io/proxy-read-timeout: "3600"
spec:
  ingressClassName: nginx
  tls:
    - {hosts: [windvane.example.com], secretName: windvane-tls}
  rules:
    - host: windvane.example.com
      http:
        paths:
          - {path: /, pathType: Prefix, backend: {service: {name: windvane-runs, port: {name: http}}}}
          - path: /v1/prompts
            pathType: Prefix
            backend: &prompts {service: {name: windvane-prompts, port: {name: http}}}
          - {path: /v1/documents, pathType: Prefix, backend: *prompts}
          - {path: /v1/questions, pathType: Prefix, backend: *prompts}
          - {path: /v1/paraphrases, pathType: Prefix, backend: *prompts}
          - path: /v1/generations
            pathType: Prefix
            backend: &gateway {service: {name: windvane-gateway, port: {name: http}}}
          - {path: /v1/chat, pathType: Prefix, backend: *gateway}
          - {path: /v1/models, pathType: Prefix, backend: *gateway}
          - {path: /v1/model-card, pathType: Prefix, backend: *gateway}
          - {path: /v1/idempotency-keys, pathType: Prefix, backend: *gateway}
          - path: /v1/scores
            pathType: Prefix
            backend: &scoring {service: {name: windvane-scoring, port: {name: http}}}
          - {path: /v1/grades, pathType: Prefix, backend: *scoring}
          - {path: /v1/entailment-model, pathType: Prefix, backend: *scoring}
          - {path: /v1/judge-samples, pathType: Prefix, backend: *scoring}
          - {path: /v1/responses, pathType: Prefix, backend: *scoring}
          - {path: /v1/power, pathType: Prefix, backend: *scoring}
