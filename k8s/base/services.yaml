apiVersion: v1
kind: Service
metadata: {name: windvane-prompts}
spec:
  selector: {app.kubernetes.io/component: prompts}
  ports: [{name: http, port: 8000, targetPort: http}]
---
apiVersion: v1
kind: Service
metadata: {name: windvane-gateway}
spec:
  selector: {app.kubernetes.io/component: gateway}
  ports: [{name: http, port: 8000, targetPort: http}]
---
apiVersion: v1
kind: Service
metadata: {name: windvane-scoring}
spec:
  selector: {app.kubernetes.io/component: scoring}
  ports: [{name: http, port: 8000, targetPort: http}]
---
apiVersion: v1
kind: Service
metadata: {name: windvane-runs}
spec:
  selector: {app.kubernetes.io/component: runs}
  ports: [{name: http, port: 8000, targetPort: http}]
