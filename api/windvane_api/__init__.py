"""Windvane's wire types and its typed client."""
