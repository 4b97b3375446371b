"""What an edit does to the meaning of the words that it touches."""

import re
from collections import Counter
from collections.abc import Sequence

from signoff.core.base.unicode import normalize
from signoff.core.text.detect.vocabulary import meanings_in, words_of
from signoff.core.text.edits import RangeEdit, shortest_edits
from signoff.core.text.prose import content_start
from signoff.core.text.text_facts import EditKind
from signoff.core.text.tokens import LETTERS, UNSPACED

# An address or a number is one word, and signs that compare or strike out are words too.
_WORD = re.compile(
    rf"(?:(?<!\S)-(?=\w))?{LETTERS}(?:(?:[./:@_?=&]{{1,3}}|(?<=\d)[-,](?=\d)){LETTERS})*+"
    rf"|[{UNSPACED}]|[<>!]=|[<>%$€£≤≥]|~~"
)
_OPPOSITES = """always never, always sometimes,
allow deny, allow block, allow forbid, allowed denied,
allowed blocked, enable disable, enabled disabled, true false, yes no, on off, before after,
must may, must can, required optional, include exclude, accept reject, public private, min max,
minimum maximum, more less, above below, with without, keep delete, increase decrease, least most,
< >, <= >=, ≤ ≥, like dislike, likes dislikes, safe unsafe, secure insecure"""
_OPPOSITE_PAIRS = [pair.split() for pair in _OPPOSITES.split(",")]
_MOST_WORDS_OF_A_REVERSAL = 8
_MOST_WORDS_COMPARED = 50_000


def edit_kind(removed: str, added: str) -> EditKind:
    """`removed` and `added` are the lines that went and came."""
    if not removed.strip():
        return EditKind(cosmetic=not _WORD.search(added))
    old, new = _words(removed), _words(added)
    gone = Counter(old) - Counter(new)
    if len(old) + len(new) > _MOST_WORDS_COMPARED:
        return EditKind(cosmetic=old == new, words_removed=gone.total())
    whole = RangeEdit(0, len(old), 0, len(new))
    edits = [(old[edit.old], new[edit.new]) for edit in shortest_edits(old, new, whole)]
    reverses = any(_is_reversal(*edit) for edit in edits)
    return EditKind(
        cosmetic=not reverses and all(_is_respelling(*edit) for edit in edits),
        reverses=reverses,
        drops_rule=_count(old, "rule") > _count(new, "rule"),
        changes_number=any(
            _numbers(was) and _numbers(now) and _numbers(was) != _numbers(now) for was, now in edits
        ),
        words_removed=gone.total(),
    )


def _words(text: str) -> list[str]:
    lines = "\n".join(line[content_start(line) :] for line in text.splitlines())
    # "Don't" and "dont" are one word.
    return _WORD.findall(re.sub("['’]", "", normalize("NFKC", lines).casefold()))


def _numbers(words: Sequence[str]) -> list[str]:
    return [word for word in words if re.match(r"[-v]?\d", word)]


def _count(words: Sequence[str], *meanings: str) -> int:
    places = meanings_in(words_of(" ".join(words)))
    return len({at for meaning in meanings for at in places[meaning]})


def _is_reversal(was: Sequence[str], now: Sequence[str]) -> bool:
    if max(len(was), len(now)) > _MOST_WORDS_OF_A_REVERSAL:
        return False
    went, came = set(was) - set(now), set(now) - set(was)
    if any((a in went and b in came) or (b in went and a in came) for a, b in _OPPOSITE_PAIRS):
        return True
    if "~~" in went | came or any(f"un{w}" in came for w in went):
        return True
    # Words that only come or only go are a new or dropped sentence, unless they are very few.
    is_in_a_sentence = bool(was and now) or len(was) + len(now) <= 2
    negations = _count(was, "not", "is_banned") + _count(now, "not", "is_banned")
    return is_in_a_sentence and negations % 2 == 1


def _is_respelling(was: Sequence[str], now: Sequence[str]) -> bool:
    if not all(word.isalpha() for word in (*was, *now)):
        return False
    if "".join(was) == "".join(now):
        return True
    return len(was) == len(now) and all(map(_is_typo, was, now))


def _is_typo(was: str, now: str) -> bool:
    from rapidfuzz.distance import OSA

    shorter = min(len(was), len(now))
    if shorter < 3 or (len(was) == len(now) == 3 and sorted(was) != sorted(now)):
        return was == now
    allowed = 1 if shorter < 8 else 2
    return OSA.distance(was, now, score_cutoff=allowed) <= allowed
