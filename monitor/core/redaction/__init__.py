"""Redaction: `rules`, `numbers` and `secrets` find values in text, and `redactor` masks them."""

from monitor.core.redaction.redactor import Redactor, mask_alike, number_placeholders

__all__ = ["Redactor", "mask_alike", "number_placeholders"]
