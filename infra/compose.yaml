# export WINDVANE_API_KEY=$(openssl rand -hex 24) POSTGRES_PASSWORD=$(openssl rand -hex 24)
# docker compose --file infra/compose.yaml up --build
name: windvane

x-settings: &settings
  WINDVANE_API_KEYS: ${WINDVANE_API_KEY:?Set it to a long random text}
  WINDVANE_PROMPTS_URL: http://prompts:8000
  WINDVANE_GATEWAY_URL: http://gateway:8000
  WINDVANE_SCORING_URL: http://scoring:8000
  OTEL_EXPORTER_OTLP_ENDPOINT: http://collector:4318
  OTEL_METRICS_EXPORTER: none # Prometheus scrapes them.

x-database: &database
  WINDVANE_DATABASE_URL: postgresql://windvane:${POSTGRES_PASSWORD:?Set it to a long random text}@postgres/windvane

# A variable without a value is passed on from your shell, if it is set there.
x-deliveries: &deliveries
  WINDVANE_WEBHOOK_URL:
  WINDVANE_WEBHOOK_SECRET:
  WINDVANE_MLFLOW_URL:
  WINDVANE_MLFLOW_EXPERIMENT:
  MLFLOW_TRACKING_TOKEN:
  MLFLOW_TRACKING_USERNAME:
  MLFLOW_TRACKING_PASSWORD:
  MLFLOW_WORKSPACE:
  MLFLOW_TRACKING_SERVER_CERT_PATH:

x-windvane: &windvane
  build: {context: .., dockerfile: infra/Dockerfile}
  environment: *settings
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  stop_grace_period: 30s
  restart: unless-stopped

x-storing: &storing
  <<: *windvane
  environment:
    <<: [*settings, *database, *deliveries]
    WINDVANE_RETENTION_DAYS:
  extra_hosts: ["host.docker.internal:host-gateway"]
  depends_on:
    postgres: {condition: service_healthy}

services:
  runs:
    <<: *storing
    command: serve runs --host 0.0.0.0
    ports: ["127.0.0.1:8000:8000"]

  worker:
    <<: *storing
    command: serve worker --host 0.0.0.0

  prompts:
    <<: *windvane
    command: serve prompts --host 0.0.0.0
    ports: ["127.0.0.1:8001:8000"]

  gateway:
    <<: *storing
    command: serve gateway --host 0.0.0.0
    ports: ["127.0.0.1:8002:8000"]
    volumes: ["./providers.yaml:/etc/windvane/providers.yaml:ro"]
    environment:
      <<: [*settings, *database]
      WINDVANE_CONFIG: /etc/windvane/providers.yaml
      OPENAI_API_KEY:
      OPENAI_BASE_URL:
      OPENAI_ORG_ID:
      OPENAI_PROJECT_ID:
      OPENROUTER_API_KEY:
      OPENROUTER_BASE_URL:
      ANTHROPIC_API_KEY:
      ANTHROPIC_BASE_URL:
      GEMINI_API_KEY:
      GOOGLE_API_KEY:
      GOOGLE_GEMINI_BASE_URL:
      AWS_REGION:
      AWS_BEARER_TOKEN_BEDROCK:
      AWS_ACCESS_KEY_ID:
      AWS_SECRET_ACCESS_KEY:
      AWS_SESSION_TOKEN:
      GOOGLE_CLOUD_PROJECT:
      GOOGLE_CLOUD_LOCATION:
      AZURE_TENANT_ID:
      AZURE_CLIENT_ID:
      AZURE_CLIENT_SECRET:
      HF_TOKEN:
      HF_INFERENCE_ENDPOINT:
      OLLAMA_HOST: ${OLLAMA_HOST:-host.docker.internal}
      OLLAMA_API_KEY:
      LM_API_TOKEN:
      LMSTUDIO_API_KEY:

  scoring:
    <<: *windvane
    command: serve scoring --host 0.0.0.0
    ports: ["127.0.0.1:8003:8000"]

  postgres:
    image: postgres:17.6
    environment:
      POSTGRES_USER: windvane
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD}
    volumes: ["database:/var/lib/postgresql/data"]
    healthcheck:
      test: [CMD, pg_isready, --host=127.0.0.1, --username=windvane]
      interval: 2s
      retries: 30
    restart: unless-stopped

  collector:
    image: otel/opentelemetry-collector:0.135.0
    volumes: ["./collector.yaml:/etc/otelcol/config.yaml:ro"]

  prometheus:
    image: prom/prometheus:v3.5.0
    volumes: ["./prometheus:/etc/prometheus:ro"]
    secrets: [windvane_api_key]
    ports: ["127.0.0.1:9090:9090"]

  grafana:
    image: grafana/grafana:12.1.1
    environment:
      GF_AUTH_ANONYMOUS_ENABLED: "true" # To look, not to edit.
      GF_SECURITY_DISABLE_INITIAL_ADMIN_CREATION: "true"
    volumes: ["./grafana:/etc/grafana/provisioning:ro"]
    ports: ["127.0.0.1:3000:3000"]

secrets:
  windvane_api_key: {environment: WINDVANE_API_KEY}

volumes:
  database:
