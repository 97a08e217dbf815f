# Replace the questions with those that your product depends on. More of them show a smaller drift.
name: nightly-drift
models: [openai/gpt-5.4-mini]
design:
  kind: content
  repeats: 5
  variants: 0
  document:
    pages: ["Orders ship within 3 days. Returns are free for 30 days. Gift cards cannot be returned."]
  questions:
    - {id: shipping, text: "Within how many days do orders ship?", parts: [{expected: [3]}]}
    - {id: returns, text: "For how many days are returns free?", parts: [{expected: [30]}]}
    - {id: gift-cards, text: "Can a gift card be returned?", parts: [{expected: ["no"]}]}
analysis:
  baseline_run: last_passed # The last passing night, and the series' reference, so that small losses add up.
  rules:
    # From about ten questions on, chance alone seldom fails this. `windvane plan` says how seldom.
    - {metric: accuracy, max_regression: 0.1, decide_by: value}
