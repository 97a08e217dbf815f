# The battery of Chandrasekaran and others (2024): eleven manipulations, six conditions, 20 trials each.
# For another model, add `--model openai/gpt-5.4-mini` or the like.
name: credibility-paper
models: [lmstudio/microsoft/phi-4]
design:
  kind: credibility
  trials: 20
  readout: guided # The paper's is `free`, which suits base models such as BLOOM.
params: {temperature: 1}
