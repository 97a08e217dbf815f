"""The gateway service: one way to call every model."""
