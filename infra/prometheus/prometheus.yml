global:
  scrape_interval: 15s
rule_files: [alerts.yaml]
scrape_configs:
  - job_name: windvane
    authorization: {credentials_file: /run/secrets/windvane_api_key}
    static_configs:
      - targets: ["prompts:8000", "gateway:8000", "scoring:8000", "runs:8000", "worker:8000"]
