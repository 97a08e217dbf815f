"""Pages for people, served beside the runs service."""
