"""The prompts service: a design and a seed in, trials out."""
