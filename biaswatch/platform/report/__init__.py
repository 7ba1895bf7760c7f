"""The HTML report."""

from biaswatch.platform.report.page import report_file, write_report

__all__ = ["report_file", "write_report"]
