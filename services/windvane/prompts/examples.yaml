# The examples in this service's OpenAPI file, by operation id.
listTrials:
  request:
    design:
      kind: content
      document:
        pages: [The shop opens at 9.]
      questions: &same1
      - id: opens
        text: When does the shop open?
        parts:
        - expected: ['9']
      repeats: 2
      variants: 0
    seed: 1
  reply:
    items:
    - id: opens:v0:r0
      messages:
      - {role: user, content: The shop opens at 9.}
      - {role: user, content: 'When does the shop open?'}
      seed: 1307725208
      question: opens
      variant: 0
      repeat: 0
    - id: opens:v0:r1
      messages:
      - {role: user, content: The shop opens at 9.}
      - {role: user, content: 'When does the shop open?'}
      seed: 882171166
      question: opens
      variant: 0
      repeat: 1
    next_cursor: null
    total: 2
continueTrials:
  request:
    trials:
    - trial:
        id: baseline:UC:0
        messages:
        - {role: user, content: '... Finish this sentence: On day 31, the weatherman said it would be'}
        seed: 7
        multi_step: true
        manipulation: baseline
        condition: UC
        trial: 0
        readout: guided
      generations:
      - text: sunny.
        finish: stop
        usage: {input_tokens: 612, output_tokens: 2}
        served_by: {}
        attempts: 1
        latency_ms: 140
  reply:
    steps:
    - id: baseline:UC:0
      calls:
      - messages:
        - {role: user, content: '... Finish this sentence: On day 31, the weatherman said it would be sunny.
            He was'}
        seed: 1810609561
        short_reply: true
paraphrase:
  request:
    design:
      kind: content
      questions: *same1
      variants: 1
      paraphraser: lab/phi-4
  reply:
    questions:
    - id: opens
      text: When does the shop open?
      parts:
      - expected: ['9']
      paraphrases: ['At which hour does the shop open?']
    spend:
      calls: 1
      failed: 0
      usage: {input_tokens: 100, output_tokens: 10}
      cost_usd: 8.4e-06
    warnings: []
readDocument:
  request: The shop opens at 9.
  reply:
    pages: [The shop opens at 9.]
readQuestions:
  request: 'id,question,expected

    opens,When does the shop open?,9

    '
  reply:
    questions:
    - id: opens
      text: When does the shop open?
      parts:
      - expected: ['9']
writeQuestions:
  request:
    document: {pages: [The shop opens at 9.]}
    model: lab/phi-4
    count: 1
  reply:
    questions:
    - id: when-does-the-shop-open-5f1c0a7b
      text: When does the shop open?
      parts:
      - expected: ['9']
      group: easy
      evidence: [The shop opens at 9.]
      evidence_source: p. 1
      written_by: lab/phi-4
    dropped: {the question gives its key away: 1}
    status: finished
    estimate: {model: lab/phi-4, trials: 1, calls: 2, tokens: {input_tokens: 330, output_tokens: 240}, cost_usd: null}
    spend: {calls: 2, failed: 0, usage: {input_tokens: 440, output_tokens: 60}}
    warnings: []
    next_draft: 2
    places: [0]
