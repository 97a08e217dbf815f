"""What prompts, gateway and scoring all need to know about text."""
