# The design of Miklos and Saffer (2025): two models in LM Studio, five easy and five complex questions.
# For other models, add `--model openai/gpt-5.4-mini` or the like, once for each.
name: content-paper
models:
  - lmstudio/microsoft/phi-4
  - lmstudio/microsoft/phi-4-reasoning-plus
design:
  kind: content
  document: walking-study.pdf
  questions: walking-questions.csv
  repeats: 5
  variants: 5
  variant_repeats: 3 # 45 graded parts for each question, as in the paper's robustness table.
params: {temperature: 0.7}
