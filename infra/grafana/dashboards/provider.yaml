apiVersion: 1
providers:
  - name: Windvane
    options: {path: /etc/grafana/provisioning/dashboards}
