# The API for runs, and the pages.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: windvane-runs
  labels: {app.kubernetes.io/component: runs, windvane/database: needed}
spec:
  selector:
    matchLabels: {app.kubernetes.io/component: runs}
  template:
    metadata:
      labels: {app.kubernetes.io/component: runs}
    spec:
      containers:
        - name: windvane
          args: [serve, runs, --host, 0.0.0.0, --port, "8000"]
          resources:
            requests: {cpu: 100m, memory: 256Mi}
            limits: {memory: 1536Mi}
          envFrom:
            - secretRef: {name: windvane-deliveries, optional: true}
