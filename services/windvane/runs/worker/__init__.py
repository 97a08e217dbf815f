"""The process that claims jobs from the queue and executes them."""
