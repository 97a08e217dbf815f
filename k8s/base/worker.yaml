# Takes work from the queue. It has no Service: its port is for probes and metrics.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: windvane-worker
  labels: {app.kubernetes.io/component: worker, windvane/database: needed}
spec:
  selector:
    matchLabels: {app.kubernetes.io/component: worker}
  template:
    metadata:
      labels: {app.kubernetes.io/component: worker}
    spec:
      containers:
        - name: windvane
          args: [serve, worker, --host, 0.0.0.0, --port, "8000"]
          resources:
            requests: {cpu: 250m, memory: 256Mi}
            limits: {memory: 1536Mi}
          envFrom:
            - secretRef: {name: windvane-deliveries, optional: true} # Webhooks and MLflow.
