"""Scores a credibility study."""
