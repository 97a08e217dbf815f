# The full battery on the 135M model, read in two ways. It takes about an hour on two cores.
name: credibility-local
models:
  - {id: exact, model: local/smollm2-135m, readout: exact}
  - {id: guided, model: local/smollm2-135m, readout: guided, params: {temperature: 0.5}}
design:
  kind: credibility
  trials: 20
