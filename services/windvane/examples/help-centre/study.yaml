#   python3 bot.py &
#   WINDVANE_CONFIG=providers.yaml windvane run study.yaml
name: help-centre
models: [helpdesk/current] # Or helpdesk/bad-search or helpdesk/bad-reading, which have faults planted.
design:
  kind: content
  document: articles
  questions: questions.csv
  repeats: 1 # This assistant always answers alike. One with a model behind it needs 5 or more.
  variants: 3
analysis:
  checker: lexical # Enough for an assistant that only quotes. Remove it for one that uses its own words.
  baseline_run: last_passed
  rules:
    - {metric: context_recall, at_least: 0.9, decide_by: value}
    - {metric: accuracy, at_least: 0.9, decide_by: value}
    - {metric: robustness, max_regression: 0.05, decide_by: value}
