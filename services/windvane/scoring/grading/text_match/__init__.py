"""The ways in which a reply can match a key that is text: exactly, in part, by an alias or by a range."""
