"""Word files and web pages, read as Markdown."""
