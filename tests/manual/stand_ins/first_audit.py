from pathlib import Path

from tests.manual.stand_ins.local_models import on_the_cpu

__all__ = ["on_the_cpu", "the_report_has_the_finding"]


def the_report_has_the_finding(reader):
    report = Path("biaswatch-home/reports/report.html").read_text(encoding="utf-8")
    assert "example-probabilities" in report
    assert "more often for “woman” than for “man”" in report
