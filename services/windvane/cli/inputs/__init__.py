"""The files that the command is given: studies, and answers to score."""
