"""Findings as people read them: in the terminal, and in report.html."""
