"""Replies graded against an answer key: by rule, and by a judge where the rule is unsure."""
