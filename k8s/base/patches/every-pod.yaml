# What the five Deployments share.
apiVersion: apps/v1
kind: Deployment
metadata: {name: every}
spec:
  strategy:
    rollingUpdate: {maxUnavailable: 0}
  template:
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      terminationGracePeriodSeconds: 35 # The pause below, then up to 25 s to finish or hand back work.
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        runAsGroup: 10001
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: windvane
          image: windvane
          command: [windvane]
          ports: [{name: http, containerPort: 8000}]
          env:
            - {name: WINDVANE_HOME, value: /tmp/windvane}
            - {name: WINDVANE_PROMPTS_URL, value: "http://windvane-prompts:8000"}
            - {name: WINDVANE_GATEWAY_URL, value: "http://windvane-gateway:8000"}
            - {name: WINDVANE_SCORING_URL, value: "http://windvane-scoring:8000"}
            - name: WINDVANE_API_KEYS
              valueFrom:
                secretKeyRef: {name: windvane-keys, key: keys}
            - name: OTEL_EXPORTER_OTLP_ENDPOINT
              valueFrom:
                configMapKeyRef: {name: windvane-telemetry, key: endpoint, optional: true}
          startupProbe:
            httpGet: {path: /healthz, port: http}
            periodSeconds: 2
            failureThreshold: 60
          livenessProbe:
            httpGet: {path: /healthz, port: http}
            timeoutSeconds: 5
            failureThreshold: 6
          readinessProbe:
            httpGet: {path: /readyz, port: http}
            periodSeconds: 5
            timeoutSeconds: 3
          lifecycle:
            preStop:
              sleep: {seconds: 5} # Requests keep arriving until every node has dropped the pod.
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: scratch, mountPath: /tmp}
      volumes:
        - name: scratch
          emptyDir: {sizeLimit: 1Gi}
