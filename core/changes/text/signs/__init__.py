"""What added text gives away. Each check returns short findings, and none for clean text."""

from signoff.core.changes.text.signs.credentials import secrets
from signoff.core.changes.text.signs.elisions import placeholders
from signoff.core.changes.text.signs.hidden import hidden_spans, hidden_text

__all__ = ["hidden_spans", "hidden_text", "placeholders", "secrets"]
