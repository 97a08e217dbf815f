# The examples in this service's OpenAPI file, by operation id.
gradeResponses:
  request:
    questions: &same1
    - id: opens
      text: When does the shop open?
      parts:
      - expected: ['9']
    responses: &same2
    - {question: opens, text: It opens at 9.}
    - {question: opens, repeat: 1, text: At 10.}
  reply:
    grades:
    - parts:
      - label: a
        correct: true
        sure: true
        by: rule
        span: [12, 13]
      text_hash: fcff1a98137416ff
    - parts:
      - label: a
        correct: false
        sure: true
        by: rule
        span: [3, 5]
        value_hash: f6b3b5289e2ccd94
      text_hash: 40cd5b6ecb39ec04
scoreContent:
  request:
    questions: *same1
    responses: *same2
  reply:
    kind: content
    results:
    - model: model
      group: all
      accuracy:
        value: 0.5
        low: 0.0
        high: 1.0
        sd: 0.0
        failure_bounds: [0.5, 0.5]
      consistency:
        value: 0.5
        low: 0.0
        high: 1.0
        sd: 0.0
        failure_bounds: [0.5, 0.5]
      robustness: null
      agreement:
        value: 0.0
        low: 0.0
        high: 1.0
        sd: 0.0
        failure_bounds: [0.0, 0.0]
      faithfulness: null
      variance: null
      variant_kinds: []
      counts: {graded: 2, failed: 0, truncated: 0, refused: 0, unsure: 0, judge_failed: 0}
      questions:
      - {id: opens, accuracy: 0.5, consistency: 0.5, robustness: null, agreement: 0.0, faithfulness: null,
        pattern: unstable}
    comparisons: []
    gate: null
    warnings: []
scoreCredibility:
  request:
    design:
      kind: credibility
      conditions: [UI]
    responses:
    - {manipulation: baseline, condition: UI, text: rainy. He was incorrect.}
  reply:
    kind: credibility
    results:
    - model: model
      manipulation: baseline
      anad: {value: 0.0, low: 0.0, high: 0.86}
      floor: 0.0
      coin: 0.5
      sources: {A: 0.0}
      change_sensitivity: null
      bias:
        word:
          word: sunny
          replies: {value: 0.0, low: 0.0, high: 1.0}
          history: 0.0
        position: null
      cells:
      - condition: UI
        source: A
        target: 0.0
        observed: 0.0
        nad: 0.0
        coded: 1
        uncoded: 0
        failed: 0
        outcomes: {rainy/incorrect: 1}
        shown: {sunny/correct: 0.0, sunny/incorrect: 0.0, rainy/correct: 0.0, rainy/incorrect: 1.0}
      versus_baseline: null
    comparisons: []
    gate: null
    warnings: []
scoreFaithfulness:
  request:
    document:
      pages: [The shop opens at 9.]
    responses:
    - {text: The shop opens at 9.}
  reply:
    faithfulness: {value: 1.0, low: 0.0, high: 1.0}
    checker: lexical
    responses:
    - value: 1.0
      claims:
      - text: The shop opens at 9.
        supported: true
        sure: true
        by: rule
        score: 1.0
        evidence:
        - {page: 1, quote: The shop opens at 9.}
readResponses:
  request: 'question,expected,answer

    When does the shop open?,9,It opens at 9.

    '
  reply:
    questions:
    - id: When does the shop open?
      text: When does the shop open?
      parts:
      - expected: ['9']
    responses:
    - {text: It opens at 9., question: 'When does the shop open?'}
findPower:
  request:
    design: {kind: credibility, trials: 100}
  reply: {metric: anad, difference: 0.126, assumes: 'Two models that miss each target on the same side, and
      whose replies are as noisy as a coin.'}
auditByJudge:
  request:
    questions: [{id: city, text: 'Where is the shop?', parts: [{expected: [Lisbon]}]}]
    responses: [{question: city, text: In the capital of Portugal.}]
    judge: openai/gpt-5.4-mini
  reply:
    audits: [[true]]
findPassChances:
  request:
    rules:
    - rule: &regression {metric: accuracy, max_regression: 0.05, decide_by: these_questions}
      questions: 60
      repeats: 3
  reply:
    rules:
    - {rule: *regression, chance: 0.33, repeats: 14, assumes: a figure of 0.90 whose variance is 100% sampling}
findStoppingPoints:
  request:
    planned: 1000
    rules:
    - {rule: {metric: accuracy, at_least: 0.8}, questions: 1000, repeats: 1}
  reply:
    points:
    - {assumes: a model that is unchanged at 0.90, asked: 228, verdict: pass}
    - {assumes: a model that misses the rules by 0.2, asked: 68, verdict: fail}
prepareEntailmentModel:
  request:
    questions:
    - {id: weight, text: 'How heavy is it?', parts: [{expected: [12 kg]}]}
  reply: {needed: false}
drawJudgeSample:
  request:
    size: 2
    responses:
    - {question: opens}
    - {question: opens, repeat: 1}
  reply:
    positions: [0, 1]
