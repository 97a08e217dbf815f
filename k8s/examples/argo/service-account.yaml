apiVersion: v1
kind: ServiceAccount
metadata: {name: release}
---
# All that Argo's executor needs, to report how a step ended.
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {name: release}
rules:
  - {apiGroups: [argoproj.io], resources: [workflowtaskresults], verbs: [create, patch]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: release}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: release}
subjects: [{kind: ServiceAccount, name: release}]
