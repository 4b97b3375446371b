"""Seeded histories of what people and agents do to notes, undone under every option."""

import itertools
import random
import re
import textwrap

import pytest

from signoff.core.text.merge import revert

pytestmark = pytest.mark.slow

OPTIONS = [{}, {"on_conflict": "keep"}, {"on_conflict": "revert"}, {"force": True}]


class Page:
    """Sections of items or paragraphs, in which no word comes twice."""

    def __init__(self, seed):
        self.random = random.Random(seed)
        self.serials = itertools.count()
        self.bullet, self.width = "-", 1000
        self.sections = [self.section() for _ in range(3)]

    def word(self):
        return f"w{next(self.serials)}x"

    def sentence(self):
        return [self.word() for _ in range(self.random.randint(4, 8))]

    def block(self):
        return [self.sentence() for _ in range(self.random.randint(1, 3))]

    def section(self):
        return self.word(), self.random.random() < 0.6, [self.block() for _ in range(3)]

    def change(self):
        chance = self.random
        blocks = chance.choice(self.sections)[2]
        block = chance.choice(blocks)
        sentence = chance.choice(block)
        match chance.randrange(10):
            case 0 | 1:
                sentence[chance.randrange(len(sentence))] = self.word()
            case 2:
                sentence.insert(chance.randrange(len(sentence)), self.word())
            case 3:
                block.insert(chance.randint(0, len(block)), self.sentence())
            case 4:
                blocks.insert(chance.randint(0, len(blocks)), self.block())
            case 5 if len(block) > 1:
                block.remove(sentence)
            case 6 if len(blocks) > 1:
                blocks.remove(block)
            case 7:
                chance.shuffle(chance.choice([blocks, self.sections]))
            case 8:
                self.bullet = "*" if self.bullet == "-" else "-"
            case _:
                self.width = chance.choice([w for w in (30, 50, 72, 1000) if w != self.width])
        return self.text()

    def text(self):
        parts = []
        for title, is_list, blocks in self.sections:
            first, rest = (f"{self.bullet} ", "  ") if is_list else ("", "")
            texts = [" ".join(" ".join(sentence) + "." for sentence in block) for block in blocks]
            filled = [
                textwrap.fill(t, self.width, initial_indent=first, subsequent_indent=rest)
                for t in texts
            ]
            parts += [f"## {title}", ("\n" if is_list else "\n\n").join(filled)]
        return ("\n\n".join(parts) + "\n").encode()


def words(data):
    return re.findall(rb"w\d+x", data)


def test_later_words_survive_and_the_orders_own_go():
    unasked = 0
    for seed in range(400):
        page = Page(seed)
        before, written = page.text(), page.change()
        current = [page.change() for _ in range(4)][-1]
        merged = revert(before, written, current)
        was, wrote, has = (set(words(data)) for data in (before, written, current))
        kept = words(merged.resolve([place.kept for place in merged.conflicts]))
        reverted = words(merged.resolve([place.reverted for place in merged.conflicts]))
        assert has - (wrote - was) <= set(kept), seed
        assert len(kept) == len(set(kept)), seed
        assert not set(reverted) & (wrote - was), seed
        assert not set(kept) & (was & wrote - has), seed
        unasked += not merged.conflicts
    assert unasked > 0.85 * 400


@pytest.mark.parametrize("seed", range(6))
def test_the_preview_is_the_result_and_undoing_it_restores_the_bytes(make_sample, seed):
    pages = {name: Page(f"{seed}{name}") for name in "ab"}
    for page in pages.values():
        del page.sections[1:]
    sample = make_sample({name: page.text() for name, page in pages.items()})
    chance = random.Random(seed)
    for number in range(16):
        name = chance.choice("ab")
        text = pages[name].change()
        if number % 3 == 2 or number == 15:
            sample.write(name, text)
        elif text != sample.file(name).read_bytes():
            sample.do("rewrite", name, text, by=chance.choice(["agent", "agent", "other"]))
    orders, files = sample.reviewer.done_by("agent"), sample.files()
    for options, everywhere in itertools.product(OPTIONS, (False, True)):
        preview = sample.reviewer.preview_rollback(*orders, everywhere=everywhere, **options)
        if preview.obstacle:
            assert not options
            with sample.refuses("rollback_conflict"):
                sample.reviewer.rollback(*orders, everywhere=everywhere)
            continue
        result = sample.reviewer.rollback(*orders, everywhere=everywhere, **options)
        changed = {
            path: data for path, (data, _) in sample.files().items() if data != files[path][0]
        }
        assert {diff.path: diff.new for diff in preview.diffs} == changed
        assert preview.leftovers == result.leftovers
        sample.reviewer.rollback(*(order.id for order in result.orders))
        assert sample.files() == files
