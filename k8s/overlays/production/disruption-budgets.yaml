apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: windvane-prompts}
spec: {maxUnavailable: 1, selector: {matchLabels: {app.kubernetes.io/component: prompts}}}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: windvane-gateway}
spec: {maxUnavailable: 1, selector: {matchLabels: {app.kubernetes.io/component: gateway}}}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: windvane-scoring}
spec: {maxUnavailable: 1, selector: {matchLabels: {app.kubernetes.io/component: scoring}}}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: windvane-runs}
spec: {maxUnavailable: 1, selector: {matchLabels: {app.kubernetes.io/component: runs}}}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: windvane-worker}
spec: {maxUnavailable: 1, selector: {matchLabels: {app.kubernetes.io/component: worker}}}
