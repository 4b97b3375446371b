import json

from signoff.core.changes.orders import STORED, Impact
from signoff.core.notes.entry import Edges


def test_an_order_on_a_note_with_many_items_lists_them_all_and_stores_little(make_sample):
    lines = tuple(range(2, 4002, 2))
    sample = make_sample({"a": "".join(f"text\n- (2026-01-01 order x{n}) item\n" for n in lines)})
    order = sample.reviewer.get(sample.do("merge", "a", "one more").id)
    assert order.impact.agg_lines == dict(order.impact)["agg_lines"] == lines
    assert json.loads(order.model_dump_json())["impact"]["agg_lines"] == list(lines)
    assert sample.store._context.db.value("SELECT max(length(data)) FROM records") < 1000


def test_a_list_that_was_stored_plain_equals_the_same_one_packed():
    plain = {"edges": {}, "index": None, "agg_lines": list(range(1, 500, 3))}
    impact = Impact(edges=Edges(), index=None, agg_lines=plain["agg_lines"])
    stored = impact.model_dump_json(context=STORED)
    assert Impact.model_validate_json(stored) == Impact.model_validate_json(json.dumps(plain))
    assert len(stored) < 200
