apiVersion: apps/v1
kind: Deployment
metadata: {name: every}
spec:
  template:
    spec:
      containers:
        - name: windvane
          env:
            - {name: WINDVANE_API_KEYS, $patch: delete}
            - name: WINDVANE_ALLOWED_HOSTS
              value: windvane-prompts,windvane-gateway,windvane-scoring,windvane-runs
