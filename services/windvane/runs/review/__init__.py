"""What people do with grades: correct them, keep them for later runs, and audit them."""
