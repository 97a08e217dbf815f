"""Files read into documents."""
