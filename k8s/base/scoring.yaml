# Grades and scores. Its memory limit is set for the entailment model beside a run of a million answers.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: windvane-scoring
  labels: {app.kubernetes.io/component: scoring}
spec:
  selector:
    matchLabels: {app.kubernetes.io/component: scoring}
  template:
    metadata:
      labels: {app.kubernetes.io/component: scoring}
    spec:
      containers:
        - name: windvane
          args: [serve, scoring, --host, 0.0.0.0, --port, "8000"]
          resources:
            requests: {cpu: 250m, memory: 1280Mi} # With the model loaded, it peaks at 1.04 GB.
            limits: {memory: 3Gi}
          env:
            # With no CPU limit it would take all the node's cores, at 100 MB each.
            - {name: WINDVANE_SCORING_CORES, value: "4"}
