# Turns a design into trials, and reads documents and question tables.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: windvane-prompts
  labels: {app.kubernetes.io/component: prompts}
spec:
  selector:
    matchLabels: {app.kubernetes.io/component: prompts}
  template:
    metadata:
      labels: {app.kubernetes.io/component: prompts}
    spec:
      containers:
        - name: windvane
          args: [serve, prompts, --host, 0.0.0.0, --port, "8000"]
          resources:
            requests: {cpu: 100m, memory: 256Mi}
            limits: {memory: 1536Mi}
