"""Questions that a model writes from a document, and the checks that they must pass."""
