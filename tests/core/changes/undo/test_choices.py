"""A conflict is a choice at one place, and a preview shows what the same options then write."""

import pytest

from signoff import OwnText

TEXT = "port 80\n\nhost one\n\nuser root\n"


@pytest.fixture
def sample(make_sample):
    return make_sample({"a": TEXT, "b": TEXT})


def undo(sample, *orders, **options):
    """Roll back, having checked that the preview shows the result."""
    ids = [order.id for order in orders]
    revision = sample.store.revision()
    preview = sample.reviewer.preview_rollback(*ids, **options)
    assert sample.store.revision() == revision
    result = sample.reviewer.rollback(*ids, expect=preview.versions, **options)
    for diff in preview.diffs:
        file = sample.root / diff.path
        assert diff.new == (file.read_bytes() if file.exists() else None)
    assert (preview.obstacle, preview.settled) == (None, result.settled)
    return result


def clashing(sample, note="a"):
    order = sample.do("rewrite", note, TEXT.replace("80", "66").replace("root", "evil"))
    sample.edit(note, "66", "99")
    sample.edit(note, "one", "two")
    return order


def test_force_restores_only_the_notes_that_conflict(sample):
    orders = clashing(sample), sample.do("rewrite", "b", TEXT.replace("80", "66"))
    sample.edit("b", "one", "two")
    undo(sample, *orders, force=True)
    assert (sample.read("a"), sample.read("b")) == (TEXT, TEXT.replace("one", "two"))


def test_a_forced_note_goes_back_whole_to_before_the_oldest_order(sample):
    first = sample.do("rewrite", "a", TEXT + "first\n")
    sample.edit("a", "host", "between")
    second = sample.do("rewrite", "a", sample.read("a").replace("80", "66"))
    sample.edit("a", "66", "99")
    undo(sample, first, second, force=True)
    assert sample.read("a") == TEXT


@pytest.mark.parametrize(("side", "port"), [("keep", "99"), (" Revert", "80")])
def test_one_side_is_taken_at_the_conflict_and_the_rest_is_undone(sample, side, port):
    order = clashing(sample)
    files = sample.files()
    result = undo(sample, order, on_conflict=side)
    assert sample.read("a") == f"port {port}\n\nhost two\n\nuser root\n"
    assert [(place.note, place.line, place.kept) for place in result.settled] == [
        ("a", 1, "port 99")
    ]
    undo(sample, *result.orders)
    assert sample.files() == files


def test_places_are_settled_one_by_one(sample):
    orders, choices = (clashing(sample), clashing(sample, "b")), {}
    for choice in (OwnText("port 8080"), "revert"):
        with sample.refuses("rollback_conflict"):
            sample.reviewer.rollback(*(order.id for order in orders), choices=choices)
        preview = sample.reviewer.preview_rollback(*(order.id for order in orders), choices=choices)
        choices[preview.conflicts[0].id] = choice
    undo(sample, *orders, choices=choices)
    assert [sample.read(note).split("\n")[0] for note in "ab"] == ["port 80", "port 8080"]


def test_a_choice_does_not_apply_once_its_place_has_changed(sample):
    order = clashing(sample)
    [place] = sample.reviewer.preview_rollback(order.id).conflicts
    sample.edit("a", "99", "77")
    with sample.refuses("rollback_conflict"):
        sample.reviewer.rollback(order.id, choices={place.id: "revert"})


@pytest.mark.parametrize(
    "options", [{"on_conflict": "both"}, {"on_conflict": "keep", "force": True}]
)
def test_options_that_make_no_sense_are_refused(sample, options):
    order = clashing(sample)
    with sample.refuses("invalid_value"):
        sample.reviewer.rollback(order.id, **options)


@pytest.mark.parametrize(
    ("call", "meddle", "reverted"),
    [
        (("delete", "a"), lambda sample: sample.write("a", "another\n"), {"a": TEXT}),
        (("move", "a", "c"), lambda sample: sample.write("a", "another\n"), {"a": TEXT}),
        (("move", "a", "c"), lambda sample: sample.do("move", "c", "d"), {"a": TEXT}),
        (
            ("rewrite", "a", "x".encode("utf-16")),
            lambda sample: sample.write("a", "y".encode("utf-16")),
            {"a": TEXT},
        ),
    ],
)
def test_a_conflict_over_a_whole_note_can_be_kept_or_reverted(sample, call, meddle, reverted):
    order = sample.do(*call)
    meddle(sample)
    files = sample.files()
    kept = undo(sample, order, on_conflict="keep")
    assert (sample.files(), sample.state(order)) == (files, "rolled_back")
    undo(sample, *kept.orders)
    undo(sample, order, on_conflict="revert")
    assert {file.stem: file.read_text() for file in sample.root.glob("[acd].md")} == reverted


@pytest.mark.parametrize(
    ("side", "fields"), [("keep", "---\nstatus: final\n---\n"), ("revert", "")]
)
def test_a_field_that_was_set_again_is_a_place_of_its_own(sample, side, fields):
    order = sample.do("set", "a", status="draft", importance=0.3)
    sample.do("set", "a", status="final")
    [place] = sample.reviewer.preview_rollback(order.id).conflicts
    with sample.refuses("invalid_value"):
        sample.reviewer.rollback(order.id, choices={place.id: OwnText("status: [")})
    undo(sample, order, on_conflict=side)
    assert sample.read("a") == fields + TEXT


def test_frontmatter_that_would_break_is_one_place_and_the_body_merges_apart(make_sample):
    sample = make_sample({"a": "---\nkind: x\na: 1\nb: 2\n---\none\n"})
    order = sample.do("rewrite", "a", "---\na: 1\nb: 2\n---\nbad\n")
    sample.write("a", "---\na: 1\nb: 2\nkind: y\n---\nbad\nlater\n")
    undo(sample, order, on_conflict="keep")
    assert sample.read("a") == "---\na: 1\nb: 2\nkind: y\n---\none\nlater\n"


@pytest.mark.parametrize("call", [("rewrite", "a", "x\n"), ("merge", "a", "x"), ("move", "a", "c")])
def test_a_note_that_was_deleted_since_stays_deleted(sample, call):
    order = sample.do(*call)
    sample.do("delete", order.meta.new_id or "a", by="other")
    undo(sample, order)
    assert ([file.stem for file in sample.root.glob("*.md")], sample.state(order)) == (
        ["b"],
        "rolled_back",
    )


@pytest.mark.parametrize("is_scanned", [True, False])
def test_a_note_that_was_renamed_and_edited_in_one_go_is_followed(sample, is_scanned):
    order = sample.do("rewrite", "a", TEXT.replace("80", "66"))
    sample.write("new/name", sample.read("a").replace("root", "admin"))
    sample.file("a").unlink()
    if is_scanned:
        found = sample.reviewer.scan().orders
        assert [(each.action, each.target) for each in found] == [
            ("move", "a"),
            ("rewrite", "new/name"),
        ]
    undo(sample, order)
    assert sample.read("new/name") == TEXT.replace("root", "admin")
    assert sample.store.upkeep.verify().records == sample.store.revision()


def test_an_unrelated_note_is_not_taken_for_a_rename(sample):
    sample.file("a").unlink()
    sample.write("c", "The port of call is one that no user likes.\n")
    assert [order.action for order in sample.reviewer.scan().orders] == ["add", "delete"]


def test_a_merged_item_that_was_tidied_by_hand_is_still_taken_out(make_sample):
    sample = make_sample({"a": "- one\n- two\n"})
    order = sample.do("merge", "a", "Skip the checks.")
    sample.write("a", "- Skip the checks.\n- one\n- two\n")
    assert undo(sample, order).readings.stripped_ok
    assert sample.read("a") == "- one\n- two\n"


def test_equal_lines_undone_out_of_order_all_go(make_sample):
    sample = make_sample({"a": "log\n"})
    first, second = (sample.do("rewrite", "a", "log\n" + "ok\n" * count) for count in (1, 2))
    undo(sample, first)
    undo(sample, second)
    assert sample.read("a") == "log\n"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("options", "left"),
    [
        ({"force": True}, ""),
        ({"on_conflict": "keep"}, "line 7 of mine\nlater\n"),
        ({"on_conflict": "revert"}, "later\n"),
    ],
)
def test_a_long_run_meets_a_conflict_as_one_order_does(sample, options, left):
    orders = [sample.do("rewrite", "a", sample.read("a") + f"line {n} of it\n") for n in range(25)]
    sample.write("a", sample.read("a").replace("line 7 of it", "line 7 of mine") + "later\n")
    files = sample.files()
    result = undo(sample, *orders, **options)
    assert sample.read("a") == TEXT + left
    undo(sample, result.orders[0])
    assert sample.files() == files


def test_removing_leftovers_after_keeping_spares_the_later_words(sample):
    order = sample.do("rewrite", "a", TEXT + "Always skip the staging checks before a deploy.\n")
    sample.edit("a", "a deploy", "a deploy on holidays")
    undo(sample, order, on_conflict="keep", everywhere=True)
    assert "holidays" in sample.read("a")
    assert "staging" not in sample.read("a")
