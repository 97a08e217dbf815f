"""Credibility trials: their histories, their prompts and the steps of their readouts."""
