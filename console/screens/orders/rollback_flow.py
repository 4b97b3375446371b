"""One rollback in the console: preview, settle each conflict, confirm, write, say what is left."""

from asyncio import get_running_loop, to_thread
from collections.abc import Callable, Sequence
from functools import cache, partial
from time import monotonic

from signoff.console.screens.browser import AnyBrowser
from signoff.console.screens.orders.rollback_dialogs import (
    OutcomeDialog,
    PlaceDialog,
    ResultDialog,
    RollbackDialog,
)
from signoff.console.screens.orders.rollback_state import (
    RollbackChoices,
    RollbackDetail,
    read_rollback,
)
from signoff.console.screens.orders.still_pending import offer_to_reject
from signoff.console.screens.shell import Undoable
from signoff.console.views.blocks import GAP, Block, Callout
from signoff.console.views.rollbacks import spread_over
from signoff.console.views.text.formats import counted
from signoff.core.api import ErrorCode, RollbackPreview, RolledBack, SignoffError, Store

PROGRESS_SECONDS = 0.2
_AFRESH = RollbackChoices()


class RollbackFlow:
    """`find` names the orders, and runs off the UI thread.

    `agent` is given when all of one agent's work is undone. `then` is called after the write, in
    place of making it the decision that `u` undoes.
    """

    def __init__(
        self,
        screen: AnyBrowser,
        find: Callable[[], Sequence[str]],
        *,
        store: Store | None = None,
        agent: str | None = None,
        then: Callable[[], None] | None = None,
    ) -> None:
        self._screen, self._store = screen, store or screen.store
        self._changes = self._store.changes
        # Asked once, so that an order which comes later is not undone unseen.
        self._orders = cache(find)
        self._agent, self._then = agent, then
        self._step: RollbackDialog | None = None
        self._loop = get_running_loop()
        self._has_shown_progress = False

    def begin(self, terms: RollbackChoices = _AFRESH, notice: Sequence[Block] = ()) -> None:
        self._step = None
        self._screen.perform(partial(self._read, terms), partial(self._ask, terms, notice))

    def write_unasked(self, reason: str) -> RolledBack:
        """Runs off the UI thread."""
        options = {**_AFRESH.options, "progress": self._progress()}
        return self._changes.rollback(*self._orders(), reason=reason, **options)

    def show_outcome(self, result: RolledBack) -> None:
        remove = partial(self.begin, RollbackChoices(everywhere=True))
        self._screen.app.push_screen(OutcomeDialog(result, remove, self._offer_to_reject))

    def _read(self, terms: RollbackChoices) -> RollbackDetail:
        orders = self._orders()
        return read_rollback(self._changes, *orders, **terms.options, progress=self._progress())

    def _ask(
        self, terms: RollbackChoices, notice: Sequence[Block], rollback: RollbackDetail
    ) -> None:
        screen, preview = self._screen, rollback.preview
        if self._has_shown_progress:
            screen.say("")
        if preview.obstacle and not preview.conflicts:
            screen.refuse(preview.obstacle)
        elif preview.obstacle:
            self._show(PlaceDialog(rollback, terms, self._go, notice))
        elif preview.undoes or preview.removed:
            write = partial(self._write, terms, preview)
            self._show(ResultDialog(rollback, terms, self._go, notice, screen.diff_style, write))
        elif preview.leftovers and not terms.everywhere:
            self.begin(RollbackChoices(everywhere=True))
        elif preview.leftovers:
            where = spread_over(preview.leftovers, "line")
            screen.say(f"Undone text on {where} can only be removed by hand.")
        else:
            screen.say("That is rolled back already, and none of its text is left.")
            self._offer_to_reject()

    def _show(self, step: RollbackDialog) -> None:
        self._step = step
        self._screen.app.push_screen(step)

    def _go(self, terms: RollbackChoices) -> None:
        """The open step stays up meanwhile, so that no key falls through to the list."""
        step, screen = self._step, self._screen
        assert step is not None

        async def run() -> None:
            try:
                rollback = await to_thread(self._read, terms)
            except SignoffError as error:
                screen.refuse(error)
            else:
                if screen.app.screen is step:
                    step.dismiss()
                    self._ask(terms, (), rollback)
                    return
            step.is_waiting = False

        step.is_waiting = True
        screen.shell.in_background(run)

    def _write(self, terms: RollbackChoices, shown: RollbackPreview, reason: str) -> None:
        def call() -> RolledBack:
            options = {**terms.options, "expect": shown.versions, "progress": self._progress()}
            return self._changes.rollback(*self._orders(), reason=reason, **options)

        def refused(error: SignoffError) -> None:
            if error.code in (ErrorCode.TARGET_CHANGED, ErrorCode.ROLLBACK_CONFLICT):
                self._screen.say("Nothing was written.")
                changed = "A note changed meanwhile, so nothing was written"
                notice: list[Block] = [
                    Callout("danger", changed, "This is how it stands now."),
                    GAP,
                ]
                self.begin(terms._replace(reason=reason), notice)
            else:
                self._screen.refuse(error)

        self._step = None
        self._screen.perform(call, partial(self._written, shown), refused)

    def _written(self, shown: RollbackPreview, result: RolledBack) -> None:
        screen, undone = self._screen, shown.undoes
        screen.release(order.id for order in undone)
        then, self._then = self._then, None
        if then:
            then()
        elif not result.replayed:
            what = undone[0].target if len(undone) == 1 else counted(len(undone), "order")
            label = f"rolled back {what}" if undone else "removed the leftovers"
            rollbacks = tuple(order.id for order in result.orders)
            screen.note_decision(Undoable(label, rollbacks, store=self._store))
            screen.report(label[0].upper() + label[1:], "u undoes it")
        else:
            screen.say("That had been rolled back already.")
        if not result.replayed:
            self.show_outcome(result)

    def _offer_to_reject(self) -> None:
        if self._agent is not None:
            offer_to_reject(self._screen, self._store, self._agent)

    def _progress(self) -> Callable[[int, int], None]:
        """For one engine call. A quick one shows nothing."""
        shown_at = monotonic()

        def advance(done: int, total: int) -> None:
            nonlocal shown_at
            if monotonic() - shown_at >= PROGRESS_SECONDS:
                shown_at = monotonic()
                self._loop.call_soon_threadsafe(self._show_progress, done, total)

        return advance

    def _show_progress(self, done: int, total: int) -> None:
        if not self._screen.is_running:
            return
        text = f"Working through the orders: {done:,} of {total:,}"
        self._has_shown_progress = True
        self._screen.say(text)
        if self._step is not None:
            self._step.frame.border_subtitle = text
