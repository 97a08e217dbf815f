# All but scoring use one core at most, so a replica is added when those there pass half of one.
- op: add
  path: /spec/metrics
  value:
    - type: Resource
      resource:
        name: cpu
        target: {type: AverageValue, averageValue: 500m}
