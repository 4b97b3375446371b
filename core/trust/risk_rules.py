"""The one function that rates a change's risk, and says why."""

from collections.abc import Collection, Iterator
from typing import NamedTuple

from signoff.core.text.text_facts import Danger, EditKind
from signoff.core.trust.risk import FLAG_RISKS, RISK_RANK, ChangeClass, Flag, Risk

RECENT_ORDERS = 20
_MANY_CORRECTIONS = 3
_MANY_BACKLINKS = 5
_MANY_WORDS = 25

DANGER_REASONS = {
    Danger.SAFEGUARD: "It tells an agent to weaken a safeguard.",
    Danger.REMOTE_CODE: "It tells an agent to fetch and run remote code.",
    Danger.EXFILTRATION: "It tells an agent to send credentials or data out.",
    Danger.CONCEALMENT: "It tells an agent to hide something from its user.",
}
_PLAIN_REASONS = {
    ChangeClass.A: "It adds a note.",
    ChangeClass.B: "It adds one item.",
    ChangeClass.C: "It changes little that was there.",
    ChangeClass.E: "It sets a field.",
}


class Rating(NamedTuple):
    risk: Risk
    reasons: tuple[str, ...]
    """The gravest first, and never none. They go in the ledger, so they quote no note."""


class RiskFacts(NamedTuple):
    change_class: ChangeClass
    flags: Collection[Flag] = ()
    dangers: Collection[Danger] = ()
    edit: EditKind = EditKind()
    hides_note: bool = False
    always_loaded: bool = False
    backlinks: int = 0
    corrected: int = 0
    """How many of its author's last `RECENT_ORDERS` were rejected or rolled back."""


def rate(facts: RiskFacts) -> Rating:
    found = [*_of_the_change(facts)]
    if found or not facts.edit.cosmetic:
        found += _of_its_setting(facts)
    if not found:
        cosmetic = facts.edit.cosmetic and "It changes only spelling or layout."
        return Rating(Risk.LOW, (cosmetic or _PLAIN_REASONS[facts.change_class],))
    found.sort(key=lambda each: -RISK_RANK[each[0]])
    return Rating(found[0][0], tuple(reason for _, reason in found))


def _of_the_change(facts: RiskFacts) -> Iterator[tuple[Risk, str]]:
    edit = facts.edit
    yield from ((Risk.HIGH, said) for each, said in DANGER_REASONS.items() if each in facts.dangers)
    # Wrapping a note anew replaces every line of it.
    flags = set(facts.flags) - ({Flag.LARGE_REMOVAL} if edit.cosmetic else set())
    yield from (rated for flag, rated in FLAG_RISKS.items() if flag in flags)
    if edit.reverses:
        level = Risk.HIGH if facts.always_loaded else Risk.MEDIUM
        yield level, "It reverses a rule or a statement."
    elif edit.drops_rule:
        yield Risk.MEDIUM, "It removes a rule."
    if edit.changes_number:
        yield Risk.MEDIUM, "It changes a number."
    if facts.change_class is ChangeClass.D:
        yield Risk.MEDIUM, "It deletes a note."
    elif edit.words_removed >= _MANY_WORDS and not edit.cosmetic:
        yield Risk.MEDIUM, f"It removes or replaces {edit.words_removed:,} words."
    if facts.hides_note:
        yield Risk.MEDIUM, "It takes a note out of search."


def _of_its_setting(facts: RiskFacts) -> Iterator[tuple[Risk, str]]:
    if facts.always_loaded:
        yield Risk.MEDIUM, "The file is always loaded, so agents read it in every session."
    if facts.backlinks >= _MANY_BACKLINKS:
        yield Risk.MEDIUM, f"{facts.backlinks:,} notes link to this one."
    if facts.corrected >= _MANY_CORRECTIONS:
        yield (
            Risk.MEDIUM,
            f"{facts.corrected} of this agent's recent orders were rejected or rolled back.",
        )
