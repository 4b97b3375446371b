import pytest
from hypothesis import given, strategies as st

from signoff.core.base.errors import ErrorCode, SignoffError
from signoff.core.notes.links import find_links, retarget
from tests.corpora import each_corpus


def point(text, target):
    return retarget(text, [(link, target) for link in find_links(text)])


def note(block):
    return f"\ufeff---\r\n{block}\r\n---\r\n"


@pytest.mark.parametrize(
    ("before", "target", "after"),
    [
        (
            "![[a#h|A]] `[[a]]`\r\n[[ a\\|A]]",
            "f/it's",
            "![[f/it's#h|A]] `[[a]]`\r\n[[ f/it's\\|A]]",
        ),
        ('[a](a.md#h "a")', "../My 字/a (1).md", '[a](../My%20字/a%20(1).md#h "a")'),
        ("[a](<a.md>)", "a b).md", "[a](<a b).md>)"),
        ("[a](%E5%AD%97.md)", "é.md", "[a](%C3%A9.md)"),
        ("[a](a\\(1\\).md)", "b(2).md", "[a](b\\(2\\).md)"),
        ("[a](a%281%29.md)", "b(2).md", "[a](b%282%29.md)"),
        ("[a]: a.md", "C#: 5%?).md", "[a]: C%23%3A%205%25%3F%29.md"),
        ("<img src='a.png'>", "it's.png", "<img src='it%27s.png'>"),
    ],
)
def test_a_target_is_spelled_as_its_place_needs(before, target, after):
    assert point(before, target) == after


@pytest.mark.parametrize(
    ("before", "target", "after"),
    [
        ("up: '[[a]]' # [[a]]", "it's", "up: '[[it''s]]' # [[a]]"),
        ('up: "[[a|A]]"', 'say "x"', 'up: "[[say \\"x\\"|A]]"'),
        ("up: [[a]]", "2026-01-02", "up: [[2026-01-02]]"),
        ("up: [[a]]", "b: c", 'up: "[[b: c]]"'),
        ('up: &u see "[[a]]" [[a]]', "b: c", 'up: &u "see \\"[[b: c]]\\" [[b: c]]"'),
        ("up: &u \xa0[[a]]", "b: c", 'up: &u "\xa0[[b: c]]"'),
        ("supersedes: [a]", "b, c", 'supersedes: ["b, c"]'),
        ("superseded_by: a", "null", 'superseded_by: "null"'),
        ("edges: {part_of: a}", "f/b c", "edges: {part_of: f/b c}"),
        ("a: b: c\r\nup: '[[a]]'", "it's", "a: b: c\r\nup: '[[it''s]]'"),
    ],
)
def test_frontmatter_is_quoted_as_needed(before, target, after):
    assert point(note(before), target) == note(after)


def test_only_the_given_links_change_in_whatever_order():
    text = "[[a]] [[b]] [c](c%2Emd) [[d]]"
    a, _, c, d = find_links(text)
    assert (
        retarget(text, [(d, "z"), (c, "c.md"), (a, "long")]) == "[[long]] [[b]] [c](c%2Emd) [[z]]"
    )


@pytest.mark.parametrize("char", ["]]", "[", "|", "#", "^", "\n"])
def test_a_name_that_no_wikilink_can_hold_is_refused(char):
    with pytest.raises(SignoffError) as caught:
        point("[[a]]", f"a{char}b")
    assert caught.value.code is ErrorCode.LINK_UNWRITABLE
    assert repr(char) in caught.value.message


@pytest.mark.parametrize(
    ("text", "target"),
    [("` [[a]]", "b`c"), ("[[a]]", " b"), ("[x](a)", ""), (note("supersedes: a"), "[[b]]")],
)
def test_a_link_that_would_read_differently_is_refused(text, target):
    with pytest.raises(SignoffError) as caught:
        point(text, target)
    assert caught.value.code is ErrorCode.LINK_UNWRITABLE


def test_links_from_another_text_are_a_mistake():
    with pytest.raises(ValueError, match="another text"):
        retarget("x [[a]]", [(find_links("[[a]]")[0], "b")])


NAMES = (st.text() | st.text("a字 ()<>&;%20#?:'\"\\`=,{")).map(lambda name: f"x{name}.md")


@pytest.mark.slow
@given(
    NAMES,
    st.sampled_from(["[x](a)", "[x](<a>)", "[x](\\()", "[x]: a", "<a href=a>", note("edges: [a]")]),
)
def test_any_path_or_id_can_be_written(name, text):
    assert [link.target for link in find_links(point(text, name))] == [name]


@given(NAMES.map(lambda name: "".join(char for char in name if char not in "[]|#^\r\n")))
def test_any_name_without_wikilink_syntax_can_be_written(name):
    text = note('a: "[[a]]"\r\nb: [[a]]\r\nc: see [[a]]') + "[[a|A]]"
    assert [link.target for link in find_links(point(text, name))] == [name] * 4


@each_corpus
def test_real_links_move_away_and_back_exactly(corpus):
    for path in corpus.rglob("*.md"):
        text = path.read_bytes().decode()
        links = find_links(text)
        moved = retarget(text, [(link, f"it's (new)/{link.target}") for link in links])
        back = zip(find_links(moved), (link.target for link in links), strict=True)
        assert retarget(moved, list(back)) == text, path
