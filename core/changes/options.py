"""What may be said with any proposal."""

from typing import TypedDict


class ProposalOptions(TypedDict, total=False):
    reason: str
    run: str | None
    """A label for the agent's conversation or job, to roll back by."""
    base: str | None
    """The hash of the version that was read. Work done since then is kept."""
    group: str | None
    """A label. One actor's pending orders with the same label are decided together."""
    last_in_group: bool
    """The group is complete, so the tier may let it through. Until then a group waits."""
    revises: str | None
    """The order that this one replaces."""
    accept: bool
    """For reviewers: decide at once."""
    override: bool
    """With `accept`: also where a protection is at stake."""
