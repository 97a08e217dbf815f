# How Windvane reaches the assistant. For your own, change the address, the body and the two paths.
providers:
  helpdesk:
    protocol: http
    base_url: http://127.0.0.1:8765/ask
    body: {question: "{{prompt}}", history: "{{history}}", version: "{{model}}"}
    answer_path: answer
    context_path: sources.*.text
