"""A todo that says what an earlier one said is no change of plan."""

import unicodedata
from collections.abc import Iterable

from signoff.core.progress.values.todo import Todo


def repeats(todo: Todo, earlier: Iterable[Todo]) -> bool:
    wording = _wording(todo)
    return any(_is_same_work(todo, old) and _wording(old) == wording for old in earlier)


def says_the_same(one: Todo, other: Todo) -> bool:
    return _wording(one) == _wording(other)


def _is_same_work(todo: Todo, old: Todo) -> bool:
    """Two lanes may each have a todo of their own with the same words."""
    lanes = {todo.agent_id, old.agent_id}
    return old.kind is todo.kind and (None in lanes or len(lanes) == 1)


def _wording(todo: Todo) -> str:
    return "".join(unicodedata.normalize("NFKC", todo.text).casefold().split())
