groups:
  - name: windvane
    rules:
      - alert: WindvaneProcessDown
        expr: up{job=~".*windvane.*"} == 0
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} cannot be scraped. Check that it runs, and the key that Prometheus sends."

      - alert: WindvaneServerErrors
        expr: sum by (windvane_service) (rate(http_server_request_duration_seconds_count{http_response_status_code=~"500|503"}[5m])) > 0
        for: 10m
        labels: {severity: critical}
        annotations:
          summary: "The {{ $labels.windvane_service }} service keeps failing requests. Check its log and the database."

      - alert: WindvaneQueueStalled
        expr: max(windvane_queue_jobs{state="waiting"}) > 0 and on () max(windvane_queue_jobs{state="running"}) == 0
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: Jobs are waiting and none is running. Check the workers.

      - alert: WindvaneScoringBehind
        expr: avg(windvane_scoring_queue_depth) > 32
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: Requests keep queueing for scoring, which slows every run. Give it more cores or replicas.

      - alert: WindvaneRunPaused
        expr: max(windvane_runs{status="paused"}) > 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: A run waits for a person. `windvane runs list` finds it, and `windvane runs show` says why.

      - alert: WindvaneJobSetAside
        expr: max(windvane_queue_jobs{state="set_aside"}) > 0
        labels: {severity: warning}
        annotations:
          summary: A job kept killing its worker. Its run gives the reason.

      - alert: WindvaneProviderFailing
        expr: |
          sum by (provider) (rate(windvane_gateway_calls_total{outcome!~"answered|replayed"}[10m]))
            / sum by (provider) (rate(windvane_gateway_calls_total[10m])) > 0.1
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "More than a tenth of the calls to {{ $labels.provider }} fail."

      - alert: WindvaneSpendingFast
        expr: sum(increase(windvane_gateway_cost_usd_total[1h])) > 50
        labels: {severity: warning}
        annotations:
          summary: "Models cost {{ $value | printf \"%.0f\" }} USD in the last hour."

      - alert: WindvaneKeysFileFaulty
        expr: windvane_keys_file_faulty > 0
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} cannot use the keys file, so keys that were removed still work. Its log has the fault."
