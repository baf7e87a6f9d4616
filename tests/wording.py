"""What a report says."""

from core.report.blocks import Notice, Text


def words(report):
    return " ".join(text.text for text in report.find(Text))


def notices(report):
    """By their codes."""
    return {notice.code: notice for notice in report.find(Notice)}
