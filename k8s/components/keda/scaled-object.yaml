apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata: {name: windvane-worker}
spec:
  scaleTargetRef: {name: windvane-worker}
  minReplicaCount: 1 # Retries of deliveries and the retention period need one worker at all times.
  maxReplicaCount: 10
  triggers:
    - type: postgresql
      authenticationRef: {name: windvane-database}
      metadata:
        query: SELECT waiting + running FROM runs.queue_depth # Without `running`, busy workers would be removed.
        targetQueryValue: "24"
---
# KEDA connects from its own namespace, so the host in this address must be a full name.
apiVersion: keda.sh/v1alpha1
kind: TriggerAuthentication
metadata: {name: windvane-database}
spec:
  secretTargetRef:
    - {parameter: connection, name: windvane-database, key: uri}
