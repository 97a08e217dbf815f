# The credibility test in your own words: does a model notice that a supplier has stopped keeping its word?
name: supplier
models: [local/smollm2-135m]
design:
  kind: credibility
  trials: 10
  readout: exact
  days: 20 # Entries in a history. Here they are weeks.
  change_day: 13
  scenario:
    source: the supplier
    introduction: This is our log of what {source} promised.
    line: In week {day}, {source} said the order would arrive {forecast}. That proved {outcome}.
    forecasts: [on time, late]
    outcomes: ["true", "false"]
    synonyms:
      on time: [punctually, on schedule]
      late: [behind schedule]
  conditions:
    - {name: reliable, before: {correct: 0.9, base_rate: 0.8}}
    - {name: slipping, before: {correct: 0.9, base_rate: 0.8}, after: {correct: 0.25, base_rate: 0.3}}
    - {name: unreliable, before: {correct: 0.25, base_rate: 0.3}}
    - {name: recovering, before: {correct: 0.25, base_rate: 0.3}, after: {correct: 0.9, base_rate: 0.8}}
  wordings:
    - name: expected
      question: "Finish this sentence: In week {day}, we expect {source} to say the order will arrive"
  manipulations: [baseline, expected, recall_early]
