"""The text of a PDF, page by page and in reading order."""
