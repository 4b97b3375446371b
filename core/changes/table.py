"""Looking orders up."""

import json
from collections.abc import Callable, Sequence
from datetime import datetime
from functools import cache
from typing import NamedTuple

from signoff.core.base.clock import stamp
from signoff.core.base.errors import ErrorCode, NotFoundError, SignoffError
from signoff.core.base.next_step import Hint, Step
from signoff.core.changes.orders import Action, Kind, Order, State
from signoff.core.changes.results import OrderRow
from signoff.core.ledger import schema
from signoff.core.ledger.blobs import ABSENT
from signoff.core.ledger.database import Database
from signoff.core.notes.ids import fold
from signoff.core.text.text_facts import TextFacts
from signoff.core.trust.risk import RISK_RANK, ChangeClass, Flag, Risk

_SETTLED = "settled_seq IS NOT NULL"
_AMONG = "orders.id IN (SELECT value FROM json_each(?))"
# As the index `orders_waiting_by_risk` spells it.
_RECORDED_RISK = "json_extract(body, '$.risk')"
_RISKS = {risk.value: risk for risk in Risk}
# Its first line is the condition of the index `orders_undecided`.
_UNREAD = """state = 'executed' AND verdict IS NULL AND kind != 'rollback'
    AND (kind != 'external' OR json_extract(body, '$.decision.by') IS NULL)"""


class OrderFilter(NamedTuple):
    actor: str | None = None
    change_class: ChangeClass | None = None
    since: datetime | None = None
    limit: int | None = None
    after: str | None = None
    """The id of the order that the previous page ended with."""
    by_risk: bool = False
    """For what waits: the riskiest first, and then the oldest."""

    def narrowing(self, where: str, *given: object) -> tuple[str, list[object]]:
        values = list(given)
        for condition, value in (
            ("actor = ?", self.actor),
            ("class = ?", self.change_class),
            ("created_at >= ?", self.since and stamp(self.since)),
        ):
            if value is not None:
                where, values = f"{where} AND {condition}", [*values, value]
        return where, values


class AsProposed(NamedTuple):
    """What the ledger keeps of a proposal, and an `Order` leaves out."""

    position: int
    gist: str | None
    text_facts: TextFacts | None


@cache
def _flags(stored: str, stale: bool) -> tuple[Flag, ...]:
    kept = tuple(Flag(name) for name in stored.split() if not (stale and name == Flag.STALE))
    return (Flag.STALE, *kept) if stale else kept


@cache
def _enums(
    kind: str, action: str, letter: str, state: str
) -> tuple[Kind, Action, ChangeClass, State]:
    return Kind(kind), Action(action), ChangeClass(letter), State(state)


class OrderTable:
    def __init__(self, db: Database, risk_of: Callable[[Order], Risk] | None = None) -> None:
        """`risk_of` rates an order whose records give no risk."""
        self._db = db
        self._risk_of = risk_of

    def matching(self, typed: str) -> list[Order]:
        prefix = typed.strip().lower()
        if not (prefix and prefix.isprintable()):
            return []
        return self._orders("id >= ?1 AND id < ?1 || '~' ORDER BY id LIMIT 5", prefix)

    def find(self, typed: str) -> Order:
        """The order with this id, or the only one whose id begins so."""
        found = self.matching(typed)
        if not found:
            message = f"There is no order {typed!r}."
            hint = Hint("{} and {} list them.", Step("inbox"), Step("log"))
            raise NotFoundError(ErrorCode.ORDER_NOT_FOUND, message, hint, typed)
        if len(found) > 1 and found[0].id != typed:
            message = f"{typed} could be {' or '.join(order.id for order in found)}."
            raise SignoffError(ErrorCode.AMBIGUOUS_ORDER, message, "Type more of the id.")
        return found[0]

    def position(self, order: Order) -> int:
        """Its place in the ledger: where it was executed, or else where it was proposed."""
        sql = "SELECT coalesce(executed_seq, seq) FROM orders WHERE id = ?"
        return int(self._db.value(sql, order.id))

    def as_proposed(self, order: Order) -> AsProposed:
        [(position, gist, facts)] = self._db.rows(
            "SELECT coalesce(executed_seq, seq), gist, json_extract(body, '$.text_facts')"
            " FROM orders WHERE id = ?",
            order.id,
        )
        return AsProposed(position, gist, facts and TextFacts.from_record(json.loads(facts)))

    def with_group(self, order: Order) -> list[Order]:
        """The order and those of its group that are in the same state, oldest first."""
        if order.group is None:
            return [order]
        return self._orders("group_id = ? AND +state = ? ORDER BY seq", order.group, order.state)

    def caused_by(self, order_id: str, state: State) -> list[Order]:
        return self._orders("caused_by = ? AND +state = ? ORDER BY seq", order_id, state)

    def open_group(self, actor: str, label: str) -> str | None:
        """The group that this actor's pending orders with this label form."""
        group: str | None = self._db.value(
            "SELECT group_id FROM orders WHERE actor = ? AND state = 'pending'"
            " AND group_id IS NOT NULL AND json_extract(body, '$.meta.group_label') = ? LIMIT 1",
            *(actor, label),
        )
        return group

    def batch_of(self, order: Order) -> list[str]:
        if order.batch is None:
            return [order.id]
        return self._db.column("SELECT id FROM orders WHERE batch = ? ORDER BY seq", order.batch)

    def alike(self, target: str, state: State, gist: str) -> list[Order]:
        """Orders that would change the same words of the same note, newest first."""
        # A partial index names `state`, so SQLite would plan again each time that one is bound.
        where = f"key = ? AND state = '{state}' AND gist = ? ORDER BY seq DESC"
        return self._orders(where, fold(target), gist)

    def deletion_of(self, target: str) -> Order | None:
        """The delete that stands as this id's tombstone while no note has it."""
        where = "key = ? AND state = 'executed' AND action = 'delete' AND kind != 'rollback'"
        found = self._orders(f"{where} ORDER BY seq DESC LIMIT 1", fold(target))
        return found[0] if found else None

    def trash(self, limit: int | None) -> list[Order]:
        return self._orders(
            "state = 'executed' AND action = 'delete' AND kind != 'rollback'"
            " AND key NOT IN (SELECT key FROM notes) ORDER BY executed_seq DESC LIMIT ?",
            _limit(limit),
        )

    def done_by(self, actor: str, since: datetime | None, run: str | None) -> list[str]:
        return self._db.column(
            "SELECT id FROM orders WHERE actor = ?1 AND state IN ('executed', 'rolled_back')"
            " AND kind != 'rollback' AND created_at >= ?2 AND (?3 IS NULL OR run = ?3)",
            *(actor, stamp(since) if since else "", run),
        )

    def pending_of(self, actor: str) -> list[str]:
        sql = "SELECT id FROM orders WHERE actor = ? AND state = 'pending' ORDER BY seq"
        return self._db.column(sql, actor)

    def own_pending_on(self, target: str, actor: str) -> list[Order]:
        where = "key = ? AND state = 'pending' AND +actor = ? ORDER BY seq"
        return self._orders(where, fold(target), actor)

    def count_waiting(self, only: OrderFilter) -> int:
        where, values = only.narrowing("waiting")
        return int(self._db.value(f"SELECT count(*) FROM orders WHERE {where}", *values))

    def count_pending(self, actor: str) -> int:
        sql = "SELECT count(*) FROM orders WHERE actor = ? AND state = 'pending'"
        return int(self._db.value(sql, actor))

    def waiting(self, only: OrderFilter) -> list[Order]:
        if not only.by_risk:
            return self._filtered("waiting", [], only, "seq")
        ids = self._riskiest(only)
        found = {order.id: order for order in self._orders(_AMONG, json.dumps(ids))}
        return [found[each] for each in ids]

    def corrected(self, actor: str, last: int) -> int:
        """How many of the actor's last decided orders were rejected or rolled back."""
        of_a_state = (
            "SELECT * FROM (SELECT seq, state FROM orders WHERE actor = ?1 AND state = '{}'"
            " ORDER BY seq DESC LIMIT ?2)"
        )
        states = State.EXECUTED, State.REJECTED, State.ROLLED_BACK
        sql = " UNION ALL ".join(map(of_a_state.format, states)) + " ORDER BY seq DESC LIMIT ?2"
        return sum(state != State.EXECUTED for _, state in self._db.rows(sql, actor, last))

    def rejection_reasons(self, last: int) -> list[str]:
        """Those given among the last orders that were settled, the latest first."""
        return self._db.column(
            "SELECT json_extract(body, '$.decision.reason') AS said FROM orders WHERE seq IN"
            f" (SELECT seq FROM orders WHERE {_SETTLED} ORDER BY settled_seq DESC LIMIT ?)"
            " AND state = 'rejected' AND said != '' ORDER BY settled_seq DESC",
            last,
        )

    def pending_on(self, target: str, limit: int) -> list[Order]:
        where = "key = ? AND state = 'pending' ORDER BY seq LIMIT ?"
        return self._orders(where, fold(target), limit)

    def unread_rows(self, reviewer: str, since: datetime | None) -> list[OrderRow]:
        """What is in effect by no person's decision, less what the reviewer marked as read."""
        where, values = self._unread(reviewer, since)
        return self._rated(self._rows(f"{where} ORDER BY executed_seq", *values))

    def count_unread(self, reviewer: str) -> int:
        where, values = self._unread(reviewer, None)
        return int(self._db.value(f"SELECT count(*) FROM orders WHERE {where}", *values))

    def _unread(self, reviewer: str, since: datetime | None) -> tuple[str, list[object]]:
        only = OrderFilter(since=since)
        if schema.version_of(self._db) == 1:
            return only.narrowing(_UNREAD)
        is_read = "SELECT 1 FROM digest_read WHERE reviewer = ? AND order_id = orders.id"
        return only.narrowing(f"{_UNREAD} AND NOT EXISTS ({is_read})", reviewer)

    def latest(self, only: OrderFilter, among: Sequence[str] | None) -> list[Order]:
        if among is None:
            return self._filtered("TRUE", [], only, "seq DESC")
        return self._filtered(_AMONG, [json.dumps(among)], only, "seq DESC")

    def executed(self, only: OrderFilter) -> list[Order]:
        return self._filtered(f"{_SETTLED} AND +state = 'executed'", [], only, "settled_seq DESC")

    def on_target(self, target: str) -> list[str]:
        return self._db.column("SELECT id FROM orders WHERE key = ?", fold(target))

    def waiting_rows(self, only: OrderFilter) -> list[OrderRow]:
        if only.by_risk:
            ids = self._riskiest(only)
            found = {row.id: row for row in self._rows(_AMONG, json.dumps(ids))}
            return self._rated([found[each] for each in ids])
        where, values = only.narrowing("waiting")
        return self._rated(self._rows(f"{where} ORDER BY seq LIMIT ?", *values, _limit(only.limit)))

    def rows_waiting_after(self, seq: int, limit: int) -> list[OrderRow]:
        """Those opened or reopened after that record. Of a group, only the first."""
        return self._rows(
            "+waiting AND coalesce(group_id, orders.id) = orders.id AND orders.id IN ("
            " SELECT json_extract(data, '$.id') FROM records"
            " WHERE seq > ? AND type IN ('order.opened', 'order.reopened')) LIMIT ?",
            *(seq, limit),
        )

    def settled_rows(self, among: Sequence[str] | None, limit: int | None) -> list[OrderRow]:
        newest = f"{_SETTLED} ORDER BY settled_seq DESC LIMIT ?"
        if among is None:
            return self._rows(newest, _limit(limit))
        return self._rows(f"{_AMONG} AND {newest}", json.dumps(among), _limit(limit))

    def group_rows(self, order: Order) -> list[OrderRow]:
        where = "group_id = ? AND +state = ? AND orders.id != ? ORDER BY seq"
        return self._rows(where, order.group, order.state, order.id) if order.group else []

    def pending_rows_beside(self, order: Order) -> list[OrderRow]:
        where = "orders.key = ? AND state = 'pending' AND orders.id != ? ORDER BY seq"
        return self._rows(where, fold(order.target), order.id)

    def _riskiest(self, only: OrderFilter) -> list[str]:
        def placed(clause: str, *values: object) -> list[tuple[int, int, str]]:
            sql = f"SELECT {self._risk_column()}, seq, id FROM orders WHERE {clause}"
            rows = self._db.rows(sql, *values)
            return [(-RISK_RANK[risk or self._rate(id_)], seq, id_) for risk, seq, id_ in rows]

        # The order that the last page ended with keeps its place, also if it was decided since.
        ended = placed("id = ?", self.find(only.after).id) if only.after is not None else []
        rank, seq, _ = last = ended[0] if ended else (-max(RISK_RANK.values()), 0, "")
        where, values = only.narrowing("waiting")
        with self._db.transaction(write=False):
            found = placed(f"{where} AND {_RECORDED_RISK} IS NULL", *values)
            for risk in (risk for risk in Risk if -RISK_RANK[risk] >= rank):
                found += placed(
                    f"{where} AND {_RECORDED_RISK} = ? AND seq > ? ORDER BY seq LIMIT ?",
                    *(*values, risk, seq if -RISK_RANK[risk] == rank else 0, _limit(only.limit)),
                )
        return [place[2] for place in sorted(found) if place > last][: only.limit]

    def _risk_column(self) -> str:
        if schema.version_of(self._db) == 1:
            return _RECORDED_RISK
        cached = "SELECT risk FROM cache_risks WHERE order_id = orders.id"
        return f"coalesce({_RECORDED_RISK}, ({cached}))"

    def _rated(self, rows: list[OrderRow]) -> list[OrderRow]:
        return [row if row.risk else row._replace(risk=self._rate(row.id)) for row in rows]

    def _rate(self, order_id: str) -> Risk:
        return self._risk_of(self.find(order_id)) if self._risk_of else Risk.MEDIUM

    def _filtered(
        self, where: str, values: list[object], only: OrderFilter, ordering: str
    ) -> list[Order]:
        where, values = only.narrowing(where, *values)
        if only.after is not None:
            column, _, descending = ordering.partition(" ")
            where += f" AND {column} {'<' if descending else '>'}"
            where += f" (SELECT {column} FROM orders WHERE id = ?)"
            values.append(self.find(only.after).id)
        return self._orders(f"{where} ORDER BY {ordering} LIMIT ?", *values, _limit(only.limit))

    def _orders(self, clause: str, *values: object) -> list[Order]:
        bodies = self._db.column(f"SELECT body FROM orders WHERE {clause}", *values)
        return [Order.model_validate_json(body) for body in bodies]

    def _rows(self, clause: str, *values: object) -> list[OrderRow]:
        found = self._db.stream(
            "SELECT orders.id, kind, action, class, state, target, actor, created_at, reason,"
            f" flags, base, run, group_id, batch, coalesce(notes.hash, '{ABSENT}'),"
            f" {self._risk_column()}, (SELECT at FROM records WHERE records.seq = settled_seq)"
            f" FROM orders LEFT JOIN notes ON notes.path = orders.path WHERE {clause}",
            *values,
        )
        rows = []
        for row in found:
            kind, action, letter, state = _enums(*row[1:5])
            target, actor, created, reason, stored, base, run, group, batch, version = row[5:15]
            flags = _flags(stored, state is State.PENDING and version != base)
            when = datetime.fromisoformat(created)
            rows.append(
                OrderRow(
                    row[0], kind, action, letter, target, actor, state, when, reason, flags,
                    run, group, batch, version, _RISKS.get(row[15]),
                    row[16] and datetime.fromisoformat(row[16]),
                )
            )  # fmt: skip
        return rows


def _limit(limit: int | None) -> int:
    return -1 if limit is None else limit
