# The examples in this service's OpenAPI file, by operation id.
generate:
  request:
    model: lab/phi-4
    messages: &same1
    - {role: user, content: 'When does the shop open?'}
    params: {temperature: 0.7}
    seed: 1
  reply:
    text: It opens at 9.
    finish: stop
    usage: {input_tokens: 100, output_tokens: 10}
    cost_usd: 8.4e-06
    served_by: {model: phi-4}
    attempts: 1
    latency_ms: 1.6
generateBatch:
  request:
    requests:
    - id: first
      idempotency_key: shop:first
      model: lab/phi-4
      messages: *same1
getModelCard:
  reply:
    model: lab/phi-4
    provider: lab
    price: {input: 0.07, output: 0.14}
    context_tokens: 16384
    concurrency: 64
    one_model_at_a_time: false
    token_probabilities: true
createChatCompletion:
  request:
    model: lab/phi-4
    messages: *same1
  reply:
    id: chatcmpl-b135f113bebcc6e83186db81
    object: chat.completion
    created: 1798187029
    model: phi-4
    choices:
    - index: 0
      message: {role: assistant, content: It opens at 9.}
      finish_reason: stop
    usage: {prompt_tokens: 100, completion_tokens: 10, total_tokens: 110}
    cost_usd: 8.4e-06
listModels:
  reply:
    object: list
    data:
    - {id: lab/phi-4, object: model, created: 0, owned_by: lab}
getUsage:
  reply:
    month: 2026-12
    teams: [{team: support, cost_usd: 0.84, monthly_budget_usd: 200}]
    items:
    - {team: support, key: ci, model: lab/phi-4, calls: 1000, input_tokens: 100000, output_tokens: 10000, cost_usd: 0.84}
