"""How far a figure may be off because the grader errs, and what an audit shows of that."""
