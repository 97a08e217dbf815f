apiVersion: apps/v1
kind: Deployment
metadata: {name: storing}
spec:
  template:
    spec:
      containers:
        - name: windvane
          env:
            - name: WINDVANE_DATABASE_URL
              value: postgresql://windvane@windvane-postgres/windvane
              valueFrom: null
