"""One call to a model: its attempts, retries, replay and trace."""
