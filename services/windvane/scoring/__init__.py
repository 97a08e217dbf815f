"""The scoring service: responses in, figures out."""
