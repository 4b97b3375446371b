"""Times as people type them."""

import re
from datetime import UTC, datetime, timedelta

import click

_UNITS = {"s": "seconds", "m": "minutes", "h": "hours", "d": "days", "w": "weeks"}
_STEP = r"(\d{1,12}(?:\.\d{1,6})?) ?([smhdw]) ?"


def parse_span(typed: str) -> timedelta | None:
    """`90m`, `2D` or `1h30m`. None if it is no span."""
    text = typed.strip().lower()
    if not re.fullmatch(f"(?:{_STEP})+", text):
        return None
    steps = (timedelta(**{_UNITS[unit]: float(count)}) for count, unit in re.findall(_STEP, text))
    return sum(steps, timedelta())


def parse_time(typed: str, now: datetime) -> datetime:
    """ISO 8601, local unless it says otherwise, or a span counted back from `now`."""
    span = parse_span(typed)
    moment = datetime.fromisoformat(typed.strip().upper()) if span is None else now - span
    return moment.astimezone(UTC)


class PastTime(click.ParamType):  # type: ignore[type-arg]
    name = "time"

    def convert(
        self, value: str, param: click.Parameter | None, ctx: click.Context | None
    ) -> datetime:
        try:
            return parse_time(value, datetime.now(UTC))
        except (ValueError, OverflowError):
            forms = "a span such as 90m or 2d, or ISO 8601 such as 2026-03-01 or 2026-03-01T14:30"
            self.fail(f"{value!r} is no time. Give {forms}.", param, ctx)
