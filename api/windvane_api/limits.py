"""The stated limits. Each lies well above real use, and a refusal names the one that was passed."""

MIB = 1024 * 1024

BODY_BYTES = 64 * MIB
STREAMED_BODY_BYTES = 4096 * MIB  # NDJSON, which is read a line at a time.
SHARED_TEXT_BYTES = 512 * MIB  # What the shared texts of one batch may add up to in its calls.
IMPORT_BYTES = 256 * MIB  # Held in memory, and stored in one transaction.
NESTING_DEPTH = 64
UNPACKED_BYTES = 256 * MIB
YAML_ALIAS_NODES = 100_000  # What the aliases of one file may expand to.

DOCUMENT_PAGES = 2_000
DOCUMENT_CHARACTERS = 16_000_000
CORPUS_FILES = 10_000
CORPUS_PAGES = 100_000
PDF_SECONDS = 60  # These two also hold for a Word file or a web page.
PDF_MEMORY_BYTES = 1024 * MIB
TABLE_ROWS = 500_000
FILE_VALUES = 5_000_000  # The cells of a table, or the values of a JSON file.
YAML_BYTES = 8 * MIB
YAML_VALUES = 2_000_000  # More than a file of questions can hold in that size.
REPLY_BYTES = 8 * MIB

QUESTIONS = 200_000
WRITTEN_QUESTIONS = 2_000
PARTS = 100
RUBRICS = 50
REPEATS = 1_000
VARIANTS = 50
CREDIBILITY_TRIALS = 10_000
HISTORY_DAYS = 1_000
CONDITIONS = 50
WORDINGS = 50
SYNONYMS = 50
SENTENCE_CHARACTERS = 2_000
MODELS = 50
RUN_TRIALS = 5_000_000

BATCH_CALLS = 1_000
PAGE_ITEMS = 1_000
