apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata: {name: windvane-scoring}
spec:
  scaleTargetRef: {name: windvane-scoring}
  minReplicaCount: 2
  maxReplicaCount: 8
  fallback: {failureThreshold: 3, replicas: 4} # While Prometheus does not answer.
  triggers:
    - type: prometheus
      metricType: AverageValue
      metadata:
        serverAddress: http://prometheus-operated.monitoring.svc:9090 # Name the one that scrapes these pods.
        query: sum(avg_over_time(windvane_scoring_queue_depth{namespace="windvane"}[1m]))
        threshold: "4" # Requests for each pod: one for each of its WINDVANE_SCORING_CORES.
        ignoreNullValues: "false" # Pods that are not scraped must not pass for idle ones.
