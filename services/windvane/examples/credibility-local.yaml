# The full battery on the 135M model. It reads probabilities, because so small a model never answers some forms.
name: credibility-local
models: [local/smollm2-135m]
design:
  kind: credibility
  trials: 20
  readout: exact
