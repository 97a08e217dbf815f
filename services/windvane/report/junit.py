"""JUnit XML for a CI system. A case fails only where the command's exit status does too."""

from collections import Counter
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from windvane.report.labels import rule_requirement, rule_scope
from windvane.report.model import Report
from windvane.report.plain_text import one_line
from windvane.report.summary import summarise, unfinished_reason
from windvane.report.wrong_replies import wrong_replies
from windvane_api.analysis import Gate

MAX_CHECKS = 2_000  # Keeps the file well under GitLab's 30 MB.
MAX_WARNINGS = 100


def render_junit(report: Report) -> str:
    name = one_line(report.name)
    cases = [_finished(report, name)]
    if report.result.gate:
        cases += _checks(report.result.gate, name)
    totals = {
        "name": name,
        "tests": str(len(cases)),
        "failures": _count(cases, "failure"),
        "errors": _count(cases, "error"),
        "skipped": _count(cases, "skipped"),
        "time": cases[0].attrib["time"],
    }
    root = Element("testsuites", totals)
    SubElement(root, "testsuite", totals).extend(cases)
    indent(root)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{tostring(root, encoding="unicode")}\n'


def _finished(report: Report, suite: str) -> Element:
    """The case that every study has. Its output is the summary."""
    elapsed_s = report.run.elapsed_s if report.run else 0
    case = Element("testcase", classname=suite, name="the study finished", time=f"{elapsed_s:.3f}")
    if reason := unfinished_reason(report):
        SubElement(case, "error", message=one_line(reason))
    summary = summarise(report)
    lines = [
        *map(str, [summary.headline, *summary.cautions, *summary.findings]),
        *(f"Warning: {warning}" for warning in report.result.warnings[:MAX_WARNINGS]),
        *(f"Wrong reply of {each.model} to {each.question}: {each.text}" for each in wrong_replies(report)),
    ]
    SubElement(case, "system-out").text = "\n".join(map(one_line, lines))
    return case


def _checks(gate: Gate, suite: str) -> list[Element]:
    """A case for each check, those that did not pass first."""
    open_counts_as_failure = gate.verdict == "fail" and all(rule.verdict != "fail" for rule in gate.rules)
    outcomes = {"fail": "failure", "inconclusive": "failure" if open_counts_as_failure else "skipped"}
    cases = []
    seen: Counter[str] = Counter()
    for rule in sorted(gate.rules, key=lambda rule: rule.verdict)[:MAX_CHECKS]:
        name = one_line(f"{rule_scope(rule)}: {rule_requirement(rule.rule)}")
        seen[name] += 1
        if seen[name] > 1:  # GitLab shows only one of two cases with the same name.
            name += f" ({seen[name]})"
        case = Element("testcase", classname=f"{suite}.gate", name=name, time="0")
        if outcome := outcomes.get(rule.verdict):
            reason = one_line(rule.reason)
            SubElement(case, outcome, message=f"{rule.verdict}: {reason}").text = reason
        cases.append(case)
    return cases


def _count(cases: list[Element], outcome: str) -> str:
    return str(sum(case.find(outcome) is not None for case in cases))
