"""Key bindings that act in the order in which they were typed."""

from textual.binding import Binding


def key(keys: str, action: str, tooltip: str, label: str = "", *, spare: bool = False) -> Binding:
    """`tooltip` goes in the help and the palette, and `label` in the footer.

    A `spare` key is in the footer only where the others leave room for it.

    The app runs a priority binding before it reads the next key. So what is typed straight after
    a key that opens a dialog lands in that dialog, and is never taken for more commands.
    """
    show = bool(label) and not spare
    return Binding(keys, action, label, show=show, tooltip=tooltip, priority=True, id=action)


def is_spare(binding: Binding) -> bool:
    """Textual's own hidden bindings have labels too, but no id."""
    return bool(binding.id and binding.description) and not binding.show
