"""Whether a reply gives an answer that is put in words, and means it."""
