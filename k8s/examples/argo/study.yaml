# Replace the questions with those that a release must get right.
name: release
models: [openai/gpt-5.4-mini] # The workflow's `model` takes its place.
design:
  kind: content
  repeats: 3
  variants: 0
  document:
    pages: ["Orders ship within 3 days. Returns are free for 30 days."]
  questions:
    - {id: shipping, text: "Within how many days do orders ship?", parts: [{expected: [3]}]}
    - {id: returns, text: "For how many days are returns free?", parts: [{expected: [30]}]}
analysis:
  rules:
    - {metric: accuracy, at_least: 1, decide_by: value}
