"""A gate's verdict in words."""

from windvane.report.findings.finding import Finding
from windvane.report.formats import counted
from windvane_api.analysis import Gate, RuleVerdict


def gate_finding(gate: Gate) -> Finding:
    missed = [rule for rule in gate.rules if rule.verdict == "fail"]
    unsettled = [rule for rule in gate.rules if rule.verdict == "inconclusive"]
    checks = counted(len(gate.rules), "check")
    if missed:
        return Finding(f"The gate fails on {len(missed):,} of {checks}.", missed[0].reason, "bad")
    if gate.verdict == "pass" and not unsettled:
        reason = gate.rules[0].reason if gate.rules else ""
        return Finding(f"The gate passes on {len(gate.rules):,} of {checks}.", reason, "good")
    cause, reason = "not every trial was asked", "The answers so far meet every check."
    if unsettled:
        cause, reason = f"the data leaves {len(unsettled):,} of {checks} open", unsettled[0].reason
    if gate.verdict == "inconclusive":
        return Finding(f"The gate is inconclusive: {cause}.", reason, "open")
    claim = f"The gate counts as a {gate.verdict}, as this study asks when {cause}."
    return Finding(claim, reason, "bad" if gate.verdict == "fail" else "open")


def requirement(verdict: RuleVerdict) -> str:
    """What a check asks for: "accuracy at least 0.8"."""
    rule = verdict.rule
    if rule.at_least is not None:
        bound = f"at least {rule.at_least:g}"
    elif rule.at_most is not None:
        bound = f"at most {rule.at_most:g}"
    else:
        bound = f"no more than {rule.max_regression:g} worse than its baseline"
    return f"{verdict.metric} {bound}" + (", by value" if rule.decide_by == "value" else "")


def checked(verdict: RuleVerdict) -> str:
    """Whose figure a check looks at: "phi-4, complex"."""
    group = None if verdict.group == "all" else verdict.group
    return ", ".join(filter(None, [verdict.model, group, verdict.manipulation])) or "every model"
