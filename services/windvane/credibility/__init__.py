"""The credibility test's terms, which prompts writes and scoring reads back."""
