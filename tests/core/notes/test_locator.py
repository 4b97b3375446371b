import os

import pytest
from hypothesis import given, strategies as st

from signoff import SignoffError, Store
from signoff.core.notes.ids import fold, id_of, typed_path


@pytest.mark.parametrize("typed", ["Dir/Café", "dir/café.md", "DIR/CAFE\u0301.MD", "./Dir//Café"])
def test_case_and_unicode_form_name_the_same_note(make_sample, typed):
    sample = make_sample({"Dir/Cafe\u0301": "x"})
    assert sample.store.notes.read(typed).id == "Dir/Cafe\u0301"


def test_an_id_that_could_name_two_notes_says_so(make_sample):
    sample = make_sample({"Plan": "upper", "plan": "lower"})
    if sample.store.notes.count() == 1:
        pytest.skip("this disk is blind to case")
    assert sample.store.notes.read("Plan").text == "upper"
    with sample.refuses("ambiguous_note"):
        sample.agent.delete("PLAN")


def test_a_new_note_joins_the_folder_that_exists(make_sample):
    assert (
        make_sample({"Projects/a": ""}).agent.add("projects/new/b", "").target == "Projects/new/b"
    )


def test_a_note_that_is_not_recorded_yet_is_found(make_sample):
    sample = make_sample()
    (sample.root / "Fresh.MD").write_text("x\n")
    sample.do("merge", "fresh", "item")
    assert list(sample.files()) == ["Fresh.MD"]


@pytest.mark.parametrize(
    "typed",
    [
        *["", " ", ".", "dir/", "../x", "a/../../x", "/tmp/x", ".git/x", "a/.hidden/x", ".md"],
        *["node_modules/x", "a\0b", "a\nb", "\udce9", "x" * 300, "out/x", "outer", "home/x"],
        *["a.md/x", "folder", "pipe", "inner/x"],
    ],
)
def test_an_id_that_cannot_be_a_note_is_refused(make_sample, tmp_path, typed):
    sample = make_sample({"a": ""})
    (sample.root / "out").symlink_to(tmp_path)
    (sample.root / "outer.md").symlink_to(tmp_path / "x.md")
    (sample.root / "home").symlink_to(".signoff")
    (sample.root / "folder.md").mkdir()
    os.mkfifo(sample.root / "pipe.md")
    Store.init(sample.root / "inner", actor="other")
    with sample.refuses("invalid_note_id"):
        sample.agent.add(typed, "x")
    assert not (tmp_path / "x.md").exists()


def test_a_link_inside_the_store_names_its_note_and_stays_a_link(make_sample):
    sample = make_sample({"real": "x\n"})
    sample.file("alias").symlink_to("real.md")
    assert sample.do("rewrite", "alias", "y\n").target == "real"
    assert (sample.file("alias").is_symlink(), sample.read("real")) == (True, "y\n")
    for remove in (sample.agent.delete, lambda note: sample.agent.move(note, "new")):
        with sample.refuses("invalid_note_id"):
            remove("alias")


def test_a_folder_that_became_a_link_is_not_written_through(make_sample, tmp_path):
    sample = make_sample({"dir/a": "x\n"})
    order = sample.agent.rewrite("dir/a", "y\n")
    (sample.root / "dir").rename(tmp_path / "away")
    (sample.root / "dir").symlink_to(tmp_path / "away")
    with sample.refuses("invalid_note_id"):
        sample.reviewer.accept(order.id)
    assert (tmp_path / "away/a.md").read_text() == "x\n"


@pytest.mark.slow
def test_a_pile_of_combining_marks_in_a_link_is_only_a_dangling_link(make_sample):
    order = make_sample().agent.add("a", "[[a" + "\u0301\u0316" * 200_000 + "]]")
    assert (order.impact or order.impact_preview).edges.declared == ()


@given(st.text() | st.text("./\\ aA\0md"))
def test_any_typed_id_is_refused_or_stays_inside_and_reads_back(typed):
    try:
        path = typed_path(typed)
    except SignoffError:
        return
    assert os.path.normpath(f"/store/{path}") == f"/store/{path}"
    assert "/." not in f"/{path}"
    assert typed_path(path) == path
    assert fold(fold(id_of(path))) == fold(id_of(path))
