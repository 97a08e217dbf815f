"""The one reader of words, sentences, numbers and dates, for grading, claim checking and prompts."""
