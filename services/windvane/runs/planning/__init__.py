"""What is known of a study before any model is called: its faults, and what it would take."""
