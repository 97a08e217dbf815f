"""A result as HTML, Markdown or JUnit XML."""
