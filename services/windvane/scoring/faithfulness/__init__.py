"""Whether a document supports what a reply says."""
