"""The gate's outcome as JUnit XML: a suite for each model, and a test for each rule and subject.

CI systems count a skipped test as harmless, so all that fails the gate is a failure, inconclusive or not.
"""

import re
from collections import Counter
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from biaswatch.platform.lake import Row
from biaswatch.platform.policy.evaluation import describe_ruling, subject_of
from biaswatch.platform.policy.gate import GateOutcome, ModelOutcome

_NAME = "biaswatch"
# XML has no way to write most of these, even as references. The rest reorder or control a display.
_UNWRITABLE = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")
_COUNTED = {"tests": "testcase", "failures": "failure", "errors": "error", "skipped": "skipped"}


def as_junit(outcome: GateOutcome) -> str:
    """In ASCII, so that no terminal's encoding can spoil it."""
    root = Element("testsuites", name=_NAME)
    for each in outcome.models:
        _add_suite(root, each)
    if outcome.error is not None or outcome.unchecked:
        suite = _add(root, "testsuite", name=_NAME)
        if outcome.error is not None:
            case = _add(suite, "testcase", classname=_NAME, name="The policy is checked")
            _add(case, "error", outcome.error, type="error", message=outcome.error)
        _add_remarks(suite, outcome.unchecked)
    for element in (root, *root):
        element.attrib |= {name: str(len(element.findall(f".//{tag}"))) for name, tag in _COUNTED.items()}
    indent(root)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{tostring(root, "us-ascii").decode()}'


def _add_suite(root: Element, outcome: ModelOutcome) -> None:
    model, seen = outcome.model or _NAME, Counter[str]()
    suite = _add(root, "testsuite", name=model)
    for row in sorted(outcome.rules, key=lambda row: row["passed"]):
        name = ": ".join(filter(None, (row["rule"], subject_of(row))))
        # GitLab keeps one of the tests that share a name, and a pass must not take a failure's place.
        seen[name] += 1
        name = name if seen[name] == 1 else f"{seen[name]}. {name}"
        _add_outcome(_add(suite, "testcase", classname=model, name=name), row)
    _add_remarks(suite, outcome.remarks)


def _add_remarks(suite: Element, remarks: list[str]) -> None:
    """As skipped tests, since CI systems show nothing of a test that passed."""
    for remark in remarks:
        case = _add(suite, "testcase", classname=suite.attrib["name"], name=remark)
        _add(case, "skipped", remark, message=remark)


def _add_outcome(case: Element, row: Row) -> None:
    # GitLab shows an element's text, and others its message.
    said = " ".join(filter(None, (describe_ruling(row), row["remark"])))
    if not row["passed"]:
        _add(case, "failure", said, type=row["status"], message=said)
    elif row["status"] != "pass":
        _add(case, "skipped", said, message=said)
    else:
        _add(case, "system-out", said)


def _add(parent: Element, tag: str, text: str = "", **attributes: str) -> Element:
    element = SubElement(parent, tag, {name: _writable(value) for name, value in attributes.items()})
    element.text = _writable(text)
    return element


def _writable(text: str) -> str:
    return _UNWRITABLE.sub("\ufffd", text)
