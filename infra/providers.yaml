# The gateway's providers under compose. Inside a container, your own machine is host.docker.internal.
providers:
  lmstudio:
    protocol: openai
    base_url: http://host.docker.internal:1234/v1
    timeout_s: 900
    limits: {concurrency: 1}
