"""Text read as words, numbers and dates. Nothing here knows of a question or its key."""
