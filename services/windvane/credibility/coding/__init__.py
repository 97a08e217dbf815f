"""Reading what a reply says about the day asked for."""
