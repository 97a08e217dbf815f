# A taste of the credibility battery. credibility-paper.yaml has all of it.
name: demo-credibility
models: [local/smollm2-135m]
design:
  kind: credibility
  manipulations: [baseline, replication, inversion]
  trials: 3
  readout: guided
params: {temperature: 0.3, max_tokens: 64} # Any hotter, and so small a model rambles.
