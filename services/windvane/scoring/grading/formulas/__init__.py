"""Mathematics in a key or a reply: where it stands, and what it is equal to."""
