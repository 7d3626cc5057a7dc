"""The client's report: one HTML file that needs no network and no script."""

from arpent.ui.report.document import report_html

__all__ = ["report_html"]
