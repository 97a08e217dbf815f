apiVersion: batch/v1
kind: CronJob
metadata: {name: windvane-drift}
spec:
  schedule: "17 3 * * *"
  suspend: true # It spends money. Put your own study beside this file, then remove this line.
  concurrencyPolicy: Forbid
  jobTemplate:
    spec:
      backoffLimit: 0 # A failed gate is the answer. Asking again until it passes would hide the drift.
      activeDeadlineSeconds: 21600
      template:
        metadata:
          labels: {app.kubernetes.io/name: windvane, app.kubernetes.io/component: drift}
        spec:
          restartPolicy: Never
          automountServiceAccountToken: false
          securityContext: {runAsNonRoot: true, runAsUser: 10001, seccompProfile: {type: RuntimeDefault}}
          containers:
            - name: windvane
              image: windvane
              command: [windvane]
              args: [run, /study/study.yaml, --server, "http://windvane-runs:8000", --out, /tmp/results]
              env:
                - name: WINDVANE_API_KEY
                  valueFrom:
                    secretKeyRef: {name: windvane-keys, key: drift}
              resources:
                requests: {cpu: 50m, memory: 192Mi}
                limits: {memory: 1Gi}
              volumeMounts:
                - {name: study, mountPath: /study, readOnly: true}
                - {name: scratch, mountPath: /tmp}
              securityContext:
                capabilities: {drop: [ALL]}
                allowPrivilegeEscalation: false
                readOnlyRootFilesystem: true
          volumes:
            - {name: study, configMap: {name: windvane-drift-study}}
            - {name: scratch, emptyDir: {sizeLimit: 256Mi}}
