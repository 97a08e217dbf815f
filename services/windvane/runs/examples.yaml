# The examples in this service's OpenAPI file, by operation id.
estimateStudy:
  request: &study
    name: shop
    models: [lab/phi-4]
    design:
      kind: content
      document:
        pages: [The shop opens at 9.]
      questions:
      - id: opens
        text: When does the shop open?
        parts:
        - expected: ['9']
      repeats: 2
      variants: 0
  reply:
    trials: 2
    calls: 2
    tokens: {input_tokens: 38, output_tokens: 300}
    cost_usd: 4.5e-05
    least_time_s: null
    detectable: {metric: accuracy, difference: null, assumes: 'Two models with accuracy near one half, where
        three quarters of an answer''s variance is sampling and their gap varies from question to question
        by 0.2 (one SD).'}
    models:
    - model: lab/phi-4
      trials: 2
      calls: 2
      tokens: {input_tokens: 38, output_tokens: 300}
      cost_usd: 4.5e-05
    assumes: ['A token is 4 bytes of prompt, and a reply takes 150. A model that reasons first can take many
        times that.']
    warnings: []
submitRun:
  request: *study
  reply: &queued
    id: run_846651a849ed6846
    name: shop
    kind: content
    status: queued
    progress: {total: 2, answered: 0, failed: 0}
    usage: {input_tokens: 0, output_tokens: 0}
    elapsed_s: 0.0
    created_at: '2026-12-25T08:23:50.453655Z'
getRun:
  reply: &succeeded
    <<: *queued
    status: succeeded
    progress: {total: 2, answered: 2, failed: 0}
    usage: {input_tokens: 200, output_tokens: 20}
    cost_usd: 1.7e-05
    elapsed_s: 0.29
    finished_at: '2026-12-25T08:23:50.959145Z'
listRuns:
  reply:
    items:
    - *succeeded
    next_cursor: null
saveDraft:
  request: &draft
    fields: {kind: credibility, models: lab/phi-4, trials: '20'}
getDraft:
  reply: *draft
getSeries:
  reply:
    name: shop
    runs:
    - run: *queued
      figures: [{model: lab/phi-4, metric: accuracy, value: 0.9, low: 0.82, high: 0.95}]
      served_models: {lab/phi-4: [phi-4]}
    last_passed: null
    reference_run: null
getStudy:
  reply: *study
getResult:
  reply: &result
    kind: content
    results:
    - model: lab/phi-4
      group: all
      accuracy: &perfect
        value: 1.0
        low: 0.0
        high: 1.0
        sd: 0.0
        failure_bounds: [1.0, 1.0]
      consistency: *perfect
      robustness: null
      agreement: *perfect
      faithfulness: *perfect
      variance: null
      variant_kinds: []
      counts: {graded: 2, failed: 0, truncated: 0, refused: 0, unsure: 0, judge_failed: 0}
      questions:
      - {id: opens, accuracy: 1.0, consistency: 1.0, robustness: null, agreement: 1.0, faithfulness: 1.0,
        pattern: stable_right}
    comparisons: []
    gate: null
    warnings: ['lab/phi-4: the repeats came back identical for 1 of 1 questions. If a fixed seed, a cache
        or a temperature of 0 is the cause, they are one answer counted several times, and agreement and `on_these_questions`
        claim too much.']
    checker: lexical
compareRuns:
  reply:
    <<: *result
    comparisons:
    - model: lab/phi-4
      baseline: lab/phi-4
      earlier_run: true
      group: all
      metric: accuracy
      difference: {value: 0.0, low: -1.0, high: 1.0}
      relative: 0.0
      p: 1.0
      p_adjusted: 1.0
      verdict: inconclusive
      on_these_questions: {p: 1.0, p_adjusted: 1.0, verdict: inconclusive}
      questions: 1
      left_out: 0
    baseline_run: run_4ae0ed168660dce5
listResponses:
  reply:
    items:
    - &response
      model: lab/phi-4
      text: It opens at 9.
      finish: stop
      id: '0'
      messages:
      - {role: user, content: The shop opens at 9.}
      - {role: user, content: 'When does the shop open?'}
      seed: 542721116
      params: {}
      served_by: {model: phi-4}
      usage: {input_tokens: 100, output_tokens: 10}
      cost_usd: 8.4e-06
      latency_ms: 2.5
      created_at: '2026-12-25T08:23:50.804475Z'
      question: opens
      variant: 0
      repeat: 0
      marks: &marks
        parts:
        - &grade
          label: a
          correct: true
          sure: true
          by: rule
          span: [12, 13]
        text_hash: fcff1a98137416ff
        claims:
        - span: [0, 14]
          supported: true
          page: 1
        checker: lexical
    next_cursor: '1'
correctGrades:
  request:
    parts:
    - {label: a, correct: false}
    reason: It does not say morning or evening.
  reply:
    <<: *response
    corrections:
    - label: a
      correct: false
      reason: It does not say morning or evening.
      earlier: *grade
      created_at: '2026-12-25T08:23:51.992526Z'
    marks:
      <<: *marks
      parts:
      - {<<: *grade, correct: false, by: person}
getResponse:
  reply: *response
undoCorrection:
  reply: *response
listForReview:
  reply:
    items: [{response: *response, copies: 5}]
    next_cursor: null
    total: 1
listForAudit:
  reply:
    items: [{id: '7', model: lab/phi-4, question: opens, text: It opens at nine.}]
    next_cursor: '1'
cancelRun:
  reply: {<<: *queued, status: cancelled}
nameReference:
  reply: {<<: *queued, status: succeeded, gate_verdict: fail}
resumeRun:
  request: {budget_usd: 10}
  reply: {<<: *queued, status: running, budget_usd: 10}
rescoreRun:
  request:
    analysis:
      rules:
      - {metric: accuracy, at_least: 0.8}
  reply: *succeeded
importRun:
  request:
    name: shop
    questions: [{id: opens, text: 'When does the shop open?', parts: [{expected: ['9']}]}]
    responses: [{model: bot, question: opens, text: It opens at nine.}]
  reply: {<<: *succeeded, imported: true}
listAuditLog:
  reply:
    items:
    - {time: '2026-12-01T09:30:00Z', team: support, key: ci, action: exported, run_id: run_5f2c9a7e01b4d638, detail: csv}
    next_cursor: null
