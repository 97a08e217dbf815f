# Calls the models. No other pod gets the providers file or their keys.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: windvane-gateway
  labels: {app.kubernetes.io/component: gateway, windvane/database: needed}
spec:
  selector:
    matchLabels: {app.kubernetes.io/component: gateway}
  template:
    metadata:
      labels: {app.kubernetes.io/component: gateway}
    spec:
      containers:
        - name: windvane
          args: [serve, gateway, --host, 0.0.0.0, --port, "8000"]
          resources:
            requests: {cpu: 250m, memory: 256Mi}
            limits: {memory: 1Gi}
          env:
            - {name: WINDVANE_CONFIG, value: /etc/windvane/providers.yaml}
          envFrom:
            - secretRef: {name: windvane-provider-keys, optional: true}
          volumeMounts:
            - {name: providers, mountPath: /etc/windvane, readOnly: true}
      volumes:
        - name: providers
          configMap: {name: windvane-providers}
