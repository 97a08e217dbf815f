"""The stated limits. Each lies well above real use, and a refusal names the one that was passed."""

MIB = 1024 * 1024

BODY_BYTES = 64 * MIB
STREAMED_BODY_BYTES = 4096 * MIB  # NDJSON, which is read a line at a time.
NESTING_DEPTH = 64
UNPACKED_BYTES = 256 * MIB
YAML_ALIAS_NODES = 100_000  # What the aliases of one file may expand to.

DOCUMENT_PAGES = 2_000
TABLE_ROWS = 500_000
REPLY_BYTES = 8 * MIB

QUESTIONS = 200_000
PARTS = 100
REPEATS = 1_000
VARIANTS = 50
CREDIBILITY_TRIALS = 10_000
MODELS = 50
RUN_TRIALS = 5_000_000

BATCH_CALLS = 1_000
PAGE_ITEMS = 1_000
