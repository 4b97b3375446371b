"""A small store with a fixed clock and ids, and a way to drive the console over it."""

import asyncio
import threading
from datetime import UTC, datetime, timedelta
from hashlib import sha256
from itertools import count

from textual.events import Key
from textual.keys import _character_to_key

from signoff.console.widgets.document import Document
from signoff.core.api.store import Store

PATIENCE = 60
"""Seconds after which a wait fails its test, so that none can hang."""

DEPLOY = """\
# Deploying

Deploys go out on Tuesdays, after the standup.
Run the migrations first.

## Checks

- Unit tests pass.
- The changelog is current.
- Staging has run for an hour.
- Someone is on call.

## Rolling back

Revert the merge commit and deploy again.
See [[oncall]] for who to wake.
"""
THURSDAYS = DEPLOY.replace("Tuesdays", "Thursdays")
TWO_HUNKS = THURSDAYS.replace("Revert the merge commit", "Pick the previous image")
NOTES = {
    "deploy": DEPLOY,
    "oncall": "# On call\n\nThe rota changes on Mondays.\n",
    "style": "# Style\n\nPrefer short functions.\n",
    "identity": "---\nlayer: self\n---\nAsk before deleting anything.\n",
}


class Clock:
    def __init__(self):
        self.now = datetime(2026, 3, 2, 9, tzinfo=UTC)

    def __call__(self):
        return self.now

    def advance(self, **elapsed):
        self.now += timedelta(**elapsed)


class Stopwatch:
    """Stands for `Shell.timer`. It moves only when a reviewer waits before a key."""

    def __init__(self):
        self.seconds = 0.0

    def __call__(self):
        return self.seconds


def small_store(root, clock):
    root.mkdir()
    for note, text in NOTES.items():
        (root / f"{note}.md").write_text(text)
    written, previewed = count(), count(1_000_000)

    def new_id():
        """A preview takes ids too, and how many are made depends on the threads' timing."""
        is_writing = store._context.lock._holder == threading.get_ident()
        return sha256(b"%d" % next(written if is_writing else previewed)).hexdigest()[:10]

    store = Store.init(root, actor="reviewer", clock=clock, new_id=new_id)
    return store


class Reviewer:
    """Waits for the console's workers after each key, never for time to pass."""

    def __init__(self, pilot):
        self.pilot, self.app = pilot, pilot.app

    async def settle(self):
        async with asyncio.timeout(PATIENCE):
            # Twice running, since a handler that is under way shows in no queue.
            calm = 0
            while calm < 2:
                await self.pilot.pause(0)
                if workers := self._working():
                    await asyncio.gather(*(each.wait() for each in workers), return_exceptions=True)
                self._lay_out_covered_screens()
                calm = 0 if workers or self._has_more_to_do() else calm + 1

    def _working(self):
        return [each for each in self.app.workers if each.group != "watch" and not each.is_finished]

    def _lay_out_covered_screens(self):
        """Textual leaves that until a dialog closes, yet they show through it."""
        for screen in self.app.screen_stack[:-1]:
            if screen._layout_required or screen._scroll_required:
                screen._layout_required = screen._scroll_required = False
                screen._refresh_layout()

    def _has_more_to_do(self):
        """Whether a message, a callback or a layout waits anywhere, scroll bars included."""
        screens, top = self.app.screen_stack, self.app.screen
        widgets = [each for screen in screens for each in screen.walk_children(with_self=True)]
        widgets += filter(None, [each._vertical_scrollbar for each in widgets])
        return (
            any(each.message_queue_size or each._next_callbacks for each in (self.app, *widgets))
            or any(each._layout_required or each._scroll_required for each in widgets)
            or bool(top._callbacks or top._dirty_widgets)
        )

    async def press(self, *keys):
        """One after another. Words from `typed` go in one burst."""
        for key in keys:
            await self.burst(*([key] if isinstance(key, str) else key))

    async def burst(self, *keys, after=1):
        """All at once, as a terminal delivers keys that were typed ahead, `after` some seconds."""
        if isinstance(self.app.timer, Stopwatch):
            self.app.timer.seconds += after
        for key in keys:
            self.app.post_message(self.key_event(key))
        await self.settle()

    def key_event(self, key):
        event = _key_event(key)
        event.time = self.app.timer()
        return event

    async def answer(self, text):
        await self.burst(*text)
        await self.press("enter")

    async def catch_up(self):
        await self.app.catch_up()
        await self.settle()

    async def until(self, condition):
        async with asyncio.timeout(PATIENCE):
            while not condition():
                await asyncio.sleep(0.02)
        await self.settle()

    @property
    def screen_text(self):
        return "\n".join(strip.text for strip in self.app.screen._compositor.render_strips())

    @property
    def page_text(self):
        document = self.app.screen.query_one(Document)
        return "\n".join(document.render_line(y).text for y in range(document.virtual_size.height))

    @property
    def selected(self):
        return self.app.screen.list.selected.key

    @property
    def listed(self):
        return [entry.key for entry in self.app.screen.list.rows]

    @property
    def toasts(self):
        return "\n".join(toast.message for toast in self.app._notifications)


def typed(words):
    return list(words)


def _key_event(key):
    if len(key) == 1:
        return Key(_character_to_key(key), key)
    return Key(key, " " if key == "space" else None)
