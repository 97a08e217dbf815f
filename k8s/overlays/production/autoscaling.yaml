# The autoscalers own the replica counts. A Deployment that set one would reset it at every apply.
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: {name: windvane-prompts}
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: windvane-prompts}
  minReplicas: 2
  maxReplicas: 4
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: {name: windvane-gateway}
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: windvane-gateway}
  minReplicas: 2
  maxReplicas: 6
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: {name: windvane-scoring}
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: windvane-scoring}
  minReplicas: 2
  maxReplicas: 8
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: {name: windvane-runs}
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: windvane-runs}
  minReplicas: 2
  maxReplicas: 4
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: {name: windvane-worker}
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: windvane-worker}
  minReplicas: 2
  maxReplicas: 6
