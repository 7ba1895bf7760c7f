"""The HTML report."""

from biaswatch.platform.report.page import report_file, write_report
from biaswatch.platform.report.selection import Selection

__all__ = ["Selection", "report_file", "write_report"]
