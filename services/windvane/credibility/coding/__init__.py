"""Reply coding: which forecast and outcome a reply gives for the day asked for. `coder.py` runs the steps."""
