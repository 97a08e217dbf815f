apiVersion: apps/v1
kind: Deployment
metadata: {name: every}
spec:
  template:
    spec:
      containers:
        - name: windvane
          env:
            - {name: WINDVANE_KEYS_FILE, value: /etc/windvane-teams/keys.yaml}
          volumeMounts: # The whole folder: a file mounted by `subPath` never sees a change to the Secret.
            - {name: teams, mountPath: /etc/windvane-teams, readOnly: true}
      volumes:
        - name: teams
          secret: {secretName: windvane-teams}
