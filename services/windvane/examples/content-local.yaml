# The content paper's comparison, between the two local models. It takes about 15 minutes.
name: content-local
models: [local/smollm2-135m, local/smollm2-360m]
design:
  kind: content
  document: walking-study.pdf
  questions: walking-questions.csv
  repeats: 5
  variants: 5
  variant_repeats: 3
params: {temperature: 0.7, max_tokens: 120}
