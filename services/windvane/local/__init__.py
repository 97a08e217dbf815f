"""What runs on the user's own machine: an embedded PostgreSQL and small models."""
