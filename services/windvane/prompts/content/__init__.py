"""Trials that ask questions about a document, again and in other words."""
