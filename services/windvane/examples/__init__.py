"""Studies that ship with Windvane."""
