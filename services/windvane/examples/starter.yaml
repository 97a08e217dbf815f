# yaml-language-server: $schema=study.schema.json
#
#   windvane plan study.yaml    says what it would cost, and calls no model
#   windvane run study.yaml     runs it, and writes a report
name: my-study

# Each is provider/model, such as openai/gpt-5.4-mini or ollama/llama3.2. With several, the first is the baseline.
models:
  - local/smollm2-135m

design:
  kind: content # Or `credibility`, which needs no document and no questions.
  repeats: 5 # How often each question is asked as it stands.
  variants: 5 # And in how many light rewordings.

  # Or the path of a PDF, DOCX, HTML, Markdown or text file, or of a folder:  document: handbook.pdf
  document:
    pages:
      - >-
        The library opens at 9 and closes at 18. It is closed on Sunday.
        A member may borrow 12 books for 28 days. A lost card costs $5.

  # Or the path of a CSV or XLSX table with the columns question and expected:  questions: questions.csv
  # `windvane questions handbook.pdf --model PROVIDER/MODEL` writes one.
  questions:
    - id: closed
      text: On which day is the library closed?
      parts:
        - expected: [Sunday, Sundays] # Any one of these is right.
    - id: loans
      text: (a) How many books may a member borrow? (b) For how many days?
      parts:
        - expected: [12]
        - expected: [28]
    - id: card
      text: What does a lost card cost?
      parts:
        - expected: [$5]

params:
  temperature: 0.7
  max_tokens: 100 # A model that reasons first needs thousands.

# A gate sets the exit status: 0 passes, 1 fails, and 3 means that the data cannot tell.
# analysis:
#   rules:
#     - {metric: accuracy, at_least: 0.8}

# With a priced model, the run pauses once it has cost this much.
# budget_usd: 5
