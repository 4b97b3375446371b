import pytest

from signoff.core.notes.frontmatter import read_frontmatter
from signoff.core.recall.supersede.declarations import declarations, may_supersede

DECLARATIONS = [
    "Supersedes [[old]]",
    "supersedes: old",
    "REPLACES old.",
    "Obsoletes: [[old|the old one]]",
    "Replaces [[old#Ports]].",
    "Supersedes [the old note](old.md)",
    "Supersedes old.md",
    "**Supersedes:** [[old]]",
    "**Supersedes**: [[old]]",
    "- Supersedes: [[old]]",
    "   Supersedes\t[[Old]]  ",
    "Supersedes [[old]] because the port changed.",
    "Supersedes [[old]]. The port is 9090.",
    "Supersedes [[old]] (port 80 is no longer used)",
    "The port is 9090.\nsupersedes [[old]]",
    "The port is 9090\nSupersedes [[old]]\nAsk the platform team.",
    "date: 2026-03-02\nsupersedes: old\nowner: platform",
    "# Ports\nSupersedes [[old]]",
    "> A quote.\n\nSupersedes [[old]]",
    "```\ncode\n```\nSupersedes [[old]]",
    "\ufeffSupersedes [[old]]\r\n\r\nThe port is 9090.\r\n",
    "The port is 9090.\r\rSupersedes [[old]]\r",
    "---\nsupersedes: old\n---\n",
    "---\nsupersedes: [[old]]\n---\n",
    "---\nmetadata:\n  supersedes:\n    - '[[old]]'\n---\n",
    "---\nkind: Note\n---\nSupersedes [[old]]",
    "取代 [[old]]",
    "取代[[old]]。",
    "替换：old",
    "作废: [[old]]",
    "端口改为 9090。\n取代 [[old]]",
    "取代\u3000[[old]]，因为端口变了。",
]

NEAR_MISSES = [
    # Negations
    "Does not supersede [[old]].",
    "Never replaces [[old]].",
    "Supersedes nothing.",
    "Supersedes: none",
    "Supersedes: N/A",
    "Supersedes not [[old]] but the wiki page.",
    "Replaces neither [[old]] nor the wiki.",
    "Supersedes [[old]]: no",
    "Supersedes [[old]], not.",
    "Supersedes [[old]]. Not really.",
    "Supersedes [[old]] (it doesn't)",
    "---\nsupersedes: none\n---\n",
    "不取代 [[old]]",
    "并未替换 [[old]]。",
    "取代不了 [[old]]",
    "取代：无",
    "作废 [[old]] 是不对的。",
    "取代 [[old]]：否",
    # Questions, conditions and parts
    "Supersedes [[old]]?",
    "Replaces old?",
    "Supersedes [[old]]. Or does it?",
    "Supersedes [[old]], hopefully",
    "Supersedes old, maybe",
    "取代 [[old]]，对吧",
    "Supersedes [[old]] if the vote passes.",
    "Supersedes [[old]] (partly)",
    "Supersedes [[old]]\nonly once the migration is done.",
    "Obsoletes [[old]] in part.",
    "取代 [[old]]？",
    "取代 [[old]] 吗",
    "替换 [[old]]，可以吗",
    "是否作废 [[old]]",
    "取代 [[old]]（如果评审通过）",
    "取代 [[old]]（部分）",
    "取代 [[old]]\n的方案还没有定。",
    # Quotes
    "> Supersedes [[old]]",
    "> The mail said:\nSupersedes [[old]]",
    "> The mail said so.\n> Supersedes [[old]]",
    "- > Supersedes: [[old]]",
    '"Supersedes [[old]]"',
    'The template reads "Title.\nSupersedes [[old]]\nEnd."',
    "<blockquote>\n\nSupersedes [[old]]\n\n</blockquote>",
    "> 取代 [[old]]",
    "「取代 [[old]]」",
    "他写道：“方案已定。\n取代 [[old]]\n”",
    # Code and comments
    "`Supersedes [[old]]`",
    "Supersedes `[[old]]`",
    "Replaces `old`",
    "```\nSupersedes [[old]]\n```",
    "~~~yaml\nsupersedes: old\n~~~",
    "```\nSupersedes [[old]]",
    "Write this:\n\n    Supersedes [[old]]",
    "\tSupersedes [[old]]",
    "- Example:\n  ```\n  Supersedes: [[old]]\n  ```",
    "Write `Title.\nSupersedes [[old]]\n` at the top.",
    "<!-- Supersedes [[old]] -->",
    "<!--\nSupersedes [[old]]\n-->",
    "Done. <!-- a draft.\nSupersedes [[old]]\n-->",
    "<pre>\nSupersedes [[old]]\n</pre>",
    "~~Supersedes [[old]]~~",
    "```\n作废 [[old]]\n```",
    "---\n# supersedes: old\n---\n",
    # Mid-sentence
    "This supersedes [[old]].",
    "I doubt that it replaces [[old]].",
    "Nobody has said that the new guide\nreplaces [[old]].",
    "It extends, and never\nSupersedes [[old]]",
    "Superseded by [[old]]",
    "Supersede [[old]]",
    "Replace [[old]]",
    "本文取代 [[old]]",
    "我们讨论过要不要\n替换 [[old]]",
    "被 [[old]] 取代",
    # Prose and structure that begin with the word
    "Replaces the old parser with [[old]]",
    "Replaces [[old]] with a link to the wiki.",
    "Replaces old batteries every spring.",
    "Replaces [[old]]'s second table.",
    "Supersedes section 2 of [[old]]",
    "Replaces https://example.com/old",
    "Obsoletes",
    "Supersedes:\n\nSee [[old]].",
    "## Supersedes [[old]]",
    "- [ ] Replaces [[old]]",
    "Options:\n- Replaces [[old]]\n- Extends it",
    "| a | b |\n|---|---|\n| Supersedes [[old]] | no |",
    "替换 [[old]] 中的图片",
    "替换旧的解析器，见 [[old]]",
    "替换 old 为 new",
    "作废的发票见 [[old]]",
    "取代基的命名见 [[old]]",
    # Other kinds
    "---\nkind: plan\n---\nSupersedes [[old]]",
    "---\nkind: handoff\nsupersedes: old\n---\n",
    "---\nkind: LOG\n---\n取代 [[old]]",
    "---\nmetadata:\n  kind: plan\n---\n作废 [[old]]",
    "---\nkind: [plan\n---\nSupersedes [[old]]",
]


def declared(text):
    frontmatter = read_frontmatter(text)
    if not may_supersede(frontmatter):
        return []
    return list(dict.fromkeys(found.name for found in declarations(text, frontmatter)))


@pytest.fixture
def sample(make_sample):
    return make_sample({"old": "The port is 8080.\n"})


@pytest.mark.parametrize("text", DECLARATIONS)
def test_a_declaration_marks_the_note(sample, text):
    assert len(declared(text)) == 1
    order = sample.do("add", "new", text)
    assert (sample.store.notes.read("old").superseded_by, order.meta.warnings) == ("new", ())


@pytest.mark.parametrize("text", NEAR_MISSES)
def test_a_near_miss_declares_nothing(text):
    assert declared(text) == []


def test_no_near_miss_marks_a_note(sample):
    for number, text in enumerate(NEAR_MISSES):
        order = sample.do("add", f"new-{number}", text)
        assert sample.store.supersession.marks_of(order.id) == [], text
    assert sample.read("old") == "The port is 8080.\n"


@pytest.mark.parametrize(
    "text",
    [
        "Supersedes [[a]], [[db/b]] and [[c]]",
        "Supersedes [[a]] [[db/b]] [[c]].",
        "Replaces: a, db/b, and c",
        "取代 [[a]]、[[db/b]]和[[c]]。",
        "---\nsupersedes: [a, db/b]\n---\nSupersedes [[a]]\nobsoletes c",
    ],
)
def test_several_notes_are_named_in_order_and_once(text):
    assert declared(text) == ["a", "db/b", "c"]


@pytest.mark.slow
@pytest.mark.parametrize("piece", ["[[", "[a](", "a.", " ", "Supersedes [[a]] x\n", "`", ", "])
def test_a_megabyte_of_repeats_is_read_to_its_end(piece):
    text = "Supersedes " + piece * (2**20 // len(piece)) + "?\n\nSupersedes [[old]]"
    assert declared(text) == ["old"]
