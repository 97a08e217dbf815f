"""The figures of a credibility study."""
