# The content paper's design, on a model small enough for any laptop.
name: demo-content
models: [local/smollm2-135m]
design:
  kind: content
  document: walking-study.pdf
  questions: walking-questions.csv
  repeats: 5
  variants: 5
params: {temperature: 0.7, max_tokens: 80}
analysis: {judge_sample: 40} # The claims of 40 answers are checked, which keeps the demo short.
