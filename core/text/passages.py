"""The sentences that a change brought, and which of their words are its own."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

from signoff.core.text.edits import RangeEdit, shortest_edits
from signoff.core.text.prose import Phrases, Prose, Words, runs_of, weight

SHINGLE = 3
"""Texts are compared by runs of this many words."""

_FEWEST_WORDS = 3
_FEWEST_CHARACTERS = 12
_LONG_TOKEN = 20
_RARE_IN = 8
_LEAST_LIKENESS = 0.5


class Wording(NamedTuple):
    """Words, with the text that they were read from."""

    words: Words
    spellings: tuple[str, ...]
    """Each word as it was written, and between them what parted them."""

    def spelled(self, first: int, last: int) -> str:
        return "".join(self.spellings[2 * first : 2 * last - 1]) if last > first else ""


class Passage(NamedTuple):
    words: Words
    own: frozenset[int]
    """The places of the words that the change brought. It found the others there."""
    earlier: Wording | None
    """The sentence that it was made from."""

    def own_shingles(self) -> list[Words]:
        return [
            shingle
            for at, shingle in enumerate(runs_of(self.words, SHINGLE))
            if not self.own.isdisjoint(range(at, at + SHINGLE))
        ]


def is_distinctive(words: Words) -> bool:
    """False for the short lines that unrelated notes share by chance."""
    if any(len(word) >= _LONG_TOKEN and not word.isalpha() for word in words):
        return True
    return weight(words) >= _FEWEST_WORDS and len(" ".join(words)) >= _FEWEST_CHARACTERS - 1


def passages_of(old: str, new: str) -> list[Passage]:
    added = Prose(new, without=old)
    written = [words for words in map(added.words_of, added.sentences) if is_distinctive(words)]
    if not written:
        return []
    removed = Prose(old, without=new)
    only_moved = Phrases(written).counted_in(removed.words)
    sources = _Sources(removed, set(written))
    return [sources.passage(words) for words in dict.fromkeys(written) if words not in only_moved]


def made_from(earlier: Wording | None, words: Words) -> Passage:
    edits = word_edits(earlier.words if earlier else (), words)
    own = (at for edit in edits for at in range(edit.new_start, edit.new_end))
    return Passage(words, frozenset(own), earlier)


def word_edits(old: Words, new: Words) -> list[RangeEdit]:
    return shortest_edits(old, new, RangeEdit(0, len(old), 0, len(new)))


def stretches(places: Sequence[int]) -> Iterator[tuple[int, int]]:
    """Rising numbers as ranges."""
    for _, group in groupby(enumerate(places), lambda pair: pair[1] - pair[0]):
        run = [place for _, place in group]
        yield run[0], run[-1] + 1


class _Sources:
    """The sentences that a change took away, from which those that it wrote may be made."""

    def __init__(self, removed: Prose, written: set[Words]) -> None:
        self._removed = removed
        self._gone = [s for s in removed.sentences if removed.words_of(s) not in written]
        self._runs = set(runs_of(removed.words, SHINGLE + 1))
        self._holders: defaultdict[str, list[int]] = defaultdict(list)
        for number, sentence in enumerate(self._gone):
            for word in set(removed.words_of(sentence)):
                self._holders[word].append(number)

    def passage(self, words: Words) -> Passage:
        passage = made_from(self._most_like(words), words)
        if passage.earlier:
            return passage
        # Sentences that were split or joined are mostly runs of the old words.
        found = {
            place
            for at, run in enumerate(runs_of(words, SHINGLE + 1))
            if run in self._runs
            for place in range(at, at + len(run))
        }
        return passage._replace(own=passage.own - found) if 2 * len(found) > len(words) else passage

    def _most_like(self, words: Words) -> Wording | None:
        holders = (self._holders.get(word, ()) for word in dict.fromkeys(words))
        votes = Counter(number for held in holders if len(held) <= _RARE_IN for number in held)
        for number, _ in votes.most_common(3):
            sentence = self._gone[number]
            earlier = self._removed.words_of(sentence)
            if _is_made_from(earlier, words):
                spans = self._removed.spans[sentence.first : sentence.last]
                cuts = [cut for span in spans for cut in span]
                parts = (self._removed.text[a:b] for a, b in pairwise(cuts))
                return Wording(earlier, tuple(" " if "\n" in part else part for part in parts))
        return None


def _is_made_from(earlier: Words, words: Words) -> bool:
    def is_enough(kept: int) -> bool:
        return 2 * kept >= _LEAST_LIKENESS * (len(earlier) + len(words)) or kept == len(earlier) > 2

    # Counting shared words rules most pairs out, and spares their diff.
    shared = sum(map(set(words).__contains__, earlier))
    return is_enough(shared) and is_enough(
        len(earlier) - sum(edit.removed for edit in word_edits(earlier, words))
    )
