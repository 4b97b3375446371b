"""Three-way merge by lines, for accepting a stale order and for rolling one back.

`sides` reads what each side did to the base, `regions` cuts that into places, `overlap` and `weave`
settle each place, and `endings` gives the result its line ends. `three_way` takes those steps.
"""

from signoff.core.changes.text.merge.three_way import Conflict, Merged, replay, revert

__all__ = ["Conflict", "Merged", "replay", "revert"]
