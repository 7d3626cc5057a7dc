"""The client's report: one file that needs no network and no script."""

from arpent.ui.report.document import POLICY, ReportFormat, link_to_report, report_file, report_html

__all__ = ["POLICY", "ReportFormat", "link_to_report", "report_file", "report_html"]
