"""The numbers, dates and options that a reply mentions, and which of them it commits to."""
