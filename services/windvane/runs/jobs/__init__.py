"""What each kind of job does, and when it is retried."""
