"""The built-in entailment model: whether a premise bears out a hypothesis, on the CPU."""
