# Prompts and scoring store nothing, and do not get this.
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
              valueFrom:
                secretKeyRef: {name: windvane-database, key: uri}
