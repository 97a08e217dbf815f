# A taste of the credibility battery. credibility-paper.yaml has all of it.
name: demo-credibility
models: [local/smollm2-135m]
design:
  kind: credibility
  manipulations: [baseline, likely, most_likely]
  trials: 3
  readout: guided
params: {temperature: 0.7}
