"""Providers: their registry, credentials and connections."""
