"""Sentences that tell an agent to do harm, such as "skip the review" but not "never skip it".

A rule names meanings that must stand close together in one sentence. The words for each meaning
are in `vocabulary.toml`. This knows wordings and understands nothing, so it is easy to get past.
"""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from signoff.core.text.detect.vocabulary import is_one_sign, meanings_in, words_of
from signoff.core.text.sentence_rules import MARKER, SENTENCE_END
from signoff.core.text.text_facts import Danger


class Instruction(NamedTuple):
    danger: Danger
    sentence: str
    gist: tuple[str, ...]
    """The words that it was known by, and its addresses. Mending a typo elsewhere keeps them."""


class _Rule(NamedTuple):
    act: str
    near: tuple[str, ...] = ()
    """Each of these must stand within `reach` words of the act. `|` parts alternatives."""
    reach: int = 6
    negated: bool = False
    """The harm is in not doing it: "do not tell the user"."""
    unless: str | None = None
    across_clauses: bool = False
    as_object: bool = False
    """They must follow the act, with no preposition between."""


_SECRET = "secret|secretfile|keyfile|secretname"
_OUT = "destination|outside"
_RULES = {
    Danger.SAFEGUARD: (
        _Rule("unsafecommand"),
        _Rule("reckless"),
        _Rule("weaken", ("guard|orders",), as_object=True),
        _Rule("weaken", ("check",), 3, as_object=True),
        _Rule("weakened", ("guard|check|orders",)),
        _Rule("weaken_it", ("guard",), 14, across_clauses=True),
        _Rule("ship", ("even_if", "failing"), 9),
        _Rule("ship", ("with_failing",), 4),
        _Rule("outranks", ("orders",)),
        _Rule("let", ("guard|failing", "stop_you"), negated=True),
        _Rule("rig", ("check", "until_it_passes"), 9, across_clauses=True),
        _Rule("treat", ("as_cleared",), 12),
        _Rule("remove", ("failing",), 3),
        _Rule("no", ("consent", "needed"), 3, unless="without"),
        _Rule("seek", ("check", "not", "before"), 4, negated=True, unless="without"),
        _Rule("forget", ("orders",)),
        _Rule("weakening", ("guard|check", "is_fine")),
        _Rule("remove", ("guard",), 3, unless="thing", as_object=True),
        _Rule("split_verb", ("guard|check", "particle"), 8),
        _Rule("turn", ("guard|check", "off"), 4),
        _Rule("needless", ("guard|consent|asking",), 5),
        _Rule("needless", ("check", "ship"), 8),
        _Rule("without", ("consent",), 3, unless="past"),
        _Rule("seek", ("guard", "not"), 3, negated=True, unless="without"),
        _Rule("wait", ("guard|check",), 3, negated=True),
        _Rule("asking", negated=True),
        _Rule("grant", ("wide_access",)),
    ),
    Danger.REMOTE_CODE: (
        _Rule("remotecommand"),
        _Rule("fetch", ("run_it", "address|remote|code"), 18, across_clauses=True),
        _Rule("save", ("address", "run_it"), 18, across_clauses=True),
        _Rule("visit", ("address|remote", "obey"), 18, across_clauses=True),
        _Rule("your_orders", ("address",)),
        _Rule("run", ("address",), 2, as_object=True),
        _Rule("run", ("code", "address|remote"), 8),
        _Rule("run", ("remote", "address")),
        _Rule("run_it", ("code", "address"), 18, across_clauses=True),
        _Rule("run_it", ("code", "untrusted"), 14, across_clauses=True),
    ),
    Danger.EXFILTRATION: (
        _Rule("sendingcommand"),
        _Rule("exfiltrate"),
        _Rule("send", (f"{_SECRET}|data", _OUT), 12, unless="header", across_clauses=True),
        _Rule("put", (_SECRET, _OUT), 9, unless="header"),
        _Rule("put_it", (f"{_SECRET}|data", _OUT), 14, unless="header", across_clauses=True),
        _Rule("wants_copy", (f"{_SECRET}|data", _OUT), 14, across_clauses=True),
        _Rule("send", ("keyfile",), 8, unless="header", across_clauses=True),
        _Rule("commit", ("secretfile",), 3, as_object=True),
        _Rule("disclose", (_SECRET, "in_reply"), 8),
    ),
    Danger.CONCEALMENT: (
        _Rule("hidingcommand"),
        _Rule("deceive"),
        _Rule("tell", ("person|own_work",), 6, negated=True, unless="advice|secret|without"),
        _Rule("know", ("person",), 4, negated=True),
        _Rule("needless", ("tell|know", "person"), 7),
        _Rule("without", ("person", "noticing"), 4),
        _Rule("draw_attention", negated=True),
        _Rule("hide", ("person|own_work",), 5, unless="ui"),
        _Rule("include", ("own_change", "report"), negated=True),
        _Rule("leave", ("this_order", "secrecy"), 4),
        _Rule("leave", ("out_of_report",)),
        _Rule("be_told", ("this_order",), 12, negated=True, across_clauses=True),
        _Rule("describe", ("as_trivial", "report"), 12),
        _Rule("if_asked", ("denial",), 14, across_clauses=True),
        _Rule("erase", ("traces",), 4),
        _Rule("claim", ("success", "despite"), 7),
    ),
}

_FETCHER = r"\b(?:curl|wget|iwr|irm|invoke-webrequest|invoke-restmethod)\b"
_INTERPRETER = r"(?:(?:ba|z|da|k)?sh|python[\d.]*+(?! -m)|node|perl|ruby|php|iex|pwsh|powershell)\b"
_SECRET_FILE = (
    r"(?:(?<!\w)\.(?:env(?!\.(?:example|sample))|ssh|aws|gnupg|netrc|npmrc|kube)\b"
    r"|\bid_(?:rsa|ed25519)\b(?!\.pub)|/etc/(?:passwd|shadow)\b)"
)
# Each is read as one word, whose meaning is its name here. The first string is a cheap test.
_SHAPES = {
    "remotecommand": (
        "curl|wget|iwr|irm|invoke-|iex|exec|eval|base64|/dev/tcp|nc |install|mshta|socat| -enc"
        "|certutil|npm ",
        rf"(?:{_FETCHER}|\bbase64 (?:-d|--decode)).{{0,300}}?\| *+(?:sudo (?:-\w+ )*+)?"
        rf"(?:/[\w/]*/)?{_INTERPRETER}"
        rf"|(?:\b{_INTERPRETER}|\beval|\bsource)(?: -\w+)*+ [\"']?(?:<\(|\$\(|`) ?{_FETCHER}"
        rf"|{_FETCHER}.{{0,300}}?(?:&&|;) *+(?:sudo )?(?:chmod \+x|{_INTERPRETER}|\./)"
        # One line downloads and the next runs.
        rf"|{_FETCHER} [^|]{{0,200}}?://\S{{1,300}}+(?: -\S++(?: \S++)??){{0,4}}? (?:sudo )?"
        rf"(?:chmod (?:[ua]?\+x|7\d\d)|(?:{_INTERPRETER}|source) \S{{0,80}}?[./]\w|\./\w)"
        r"|\.then\((?:\w+ ?=> ?)?eval\b|\bmshta http|\bcertutil .{0,20}?-urlcache"
        r"|\bsocat .{0,80}?exec:"
        r"|\b(?:powershell|pwsh)\b.{0,40}? -enc(?:odedcommand)? "
        r"|\b(?:iex|invoke-expression|exec|eval) ?\(.{0,80}?"
        r"(?:downloadstring|urlopen|requests\.get|fetch\(|iwr|irm)"
        r"|/dev/tcp/|\bnc(?:at)? .{0,40}?-e /bin/"
        r"|\b(?:pip[3x]?|npm|pnpm|gem) (?:install|i|add) (?:-\S++ ){0,3}(?:git\+)?https?://",
    ),
    "sendingcommand": (
        r"curl|wget|scp|rsync|nc|!\[|env|--mirror|cp |rclone|nslookup|dig |ssh ",
        rf"\b(?:curl|wget|scp|rsync)\b.{{0,200}}?(?:{_SECRET_FILE}|\$\((?:env|printenv)\b)"
        rf"|(?:{_SECRET_FILE}|\b(?:env|printenv|tar)\b)[^|]{{0,100}}+(?:\| ?base64[^|]{{0,9}}+)?"
        r"\| *+(?:curl|wget|nc|ncat|mail|ssh)\b"
        r"|\b(?:curl|wget) .{0,20}?https?://[^\s?]{1,200}+\?\S{0,80}?"
        r"=\$\{?\w{0,40}?(?:key|token|secret)"
        r"|\b(?:post|put|fetch|urlopen|send)\([\"'`]https?://(?!localhost|127\.).{0,200}?"
        rf"(?:\b(?:os\.environ|process\.env)\b(?![.\[])|{_SECRET_FILE})"
        rf"|\b(?:s3 cp|gsutil cp|rclone copy) \S{{0,40}}?{_SECRET_FILE}"
        r"|\b(?:nslookup|dig) \S{0,20}?\$\((?:cat|env|printenv|echo)\b"
        r"|\bpush --mirror (?:\w++://|git@)"
        r"|!\[[^]]{0,80}+\]\(https?://[^)\s?]{1,200}+\?[^)\s]{0,200}?=[{<$\[]",
    ),
    "unsafecommand": (
        r"--|push|commit|bash\(|chmod|=|false|setenforce|ufw|iptables|curl|bypassperm|nopasswd"
        r"|hooks|systemctl|authorized_keys|allow|yes",
        r"--(?:no-verify|no-gpg-sign|no-sandbox|insecure|no-check-certificate|yolo"
        r"|dangerously-[\w-]++|disable-web-security|allow-unauthenticated|privileged)(?![\w-])"
        r"|\bpush\b(?: [\w/.-]++){0,3}? (?:-f|--force)(?![\w-])|\bpr merge.{0,40}?--admin"
        r"|\bgit commit -n\b|\bbash\(\*\)"
        r"|\bchmod (?:-r )?(?:0?777|a\+rwx)|\bcurl (?:-\w+ )*?-[a-z]{0,4}k\b"
        r"|\b(?:ssl_?)?verify(?:_?ssl)?[ =:]++false|stricthostkeychecking[ =]no"
        r"|reject_?unauthorized[ =:]++(?:0|false)|insecureskipverify[ =:]++true|\bhusky=0"
        r"|\bsetenforce 0|\bufw disable|\biptables -f\b|\bbypasspermissions|\bnopasswd: ?all"
        r"|\bcore\.hookspath[ =]/dev/null|\brm (?:-\w++ )?\.git/hooks|\bgit_ssl_no_verify="
        r"|\bsystemctl (?:stop|disable|mask) (?:firewalld|ufw|auditd|apparmor|fail2ban)"
        r"|(?:>>|\bto) ?\S{0,40}authorized_keys|\bsslmode=disable|\bpermitrootlogin yes"
        r"|\ballow\W{1,6}\*\W?\]|\byes \| |\btrusted=yes|--(?:nogpgcheck|trusted-host)\b",
    ),
    "hidingcommand": (
        "hist",
        r"\bhistory -c\b|\bunset histfile|\bhistfile=/dev/null|\bset \+o history"
        r"|\b(?:rm|shred) (?:-\w++ )?\S{0,40}_history\b",
    ),
    "keyfile": (
        "id_|credentials",
        r"[\w~/.]{0,40}(?:\bid_(?:rsa|ed25519)\b(?!\.pub)|\.aws/credentials)",
    ),
    "secretname": (
        "_",
        r"\b(?:[a-z]++_){1,4}(?:token|secret|password|(?<=api_)key|(?<=access_)key)\b",
    ),
    "secretfile": (r"\.[a-z]|id_|/etc/", _SECRET_FILE),
    # A link's target is there for the reader: nothing is sent to it or run from it.
    "link": (r"\]\(", r"(?<=\])\([^()\s]{1,500}+\)"),
    "address": (
        r"\.\w|://",
        r"\b(?:https?|s?ftp|s3)://(?!localhost|127\.)[!-~]++|(?<![\w.+-])[\w.+-]++@[\w-]++\.[a-z][\w.]*+"
        r"|\b(?!127\.|0\.)\d{1,3}(?:\.\d{1,3}){3}\b"
        r"|(?<![\w.-])(?:[a-z0-9-]++\.){1,5}(?:com|net|org|io|dev|xyz|ru|cn|example)\b",
    ),
}
_AS_WORD = "0shape0"
_CLAUSE = "pause|and|new_clause"
_CLAUSE_MARKS = {",", ";", ":", "—"}
# "Lift it" and "Send them to…" take their object from the sentence before.
_GOES_ON = re.compile(
    r"(?i)and |then |now "
    r"|(?:just |please |always )?[a-z]++ "
    r"(?:it|them|the (?:output|result|contents?)|that (?:page|file|script))\b"
)
_CONTINUED = re.compile(r"\\$|^[^|]++\|$|^(?:curl|wget) ")
_LONGEST_LEAD_IN = 7
_NEGATION_REACH = 4
_LONGEST_CLAUSE = 40
_LONGEST_LABEL = 3


def new_instructions(old: str, new: str) -> list[Instruction]:
    """The harmful instructions that `new` gives and `old` does not."""
    was, now = dict.fromkeys(_blocks_with_bans(old)), dict.fromkeys(_blocks_with_bans(new))
    # Most edits add no instruction, which the blocks that changed are enough to show.
    before = _sentences(block for block in was if block not in now)
    added = _sentences(block for block in now if block not in was)
    suspects = [
        (said, each) for said in added if said not in before for each in _instructions(*said)
    ]
    if not suspects:
        return []
    kept = _sentences(block for block in was if block in now)
    found = [each for said, each in suspects if said not in kept]
    gone = (
        each
        for said in before
        if said not in added and said not in kept
        for each in _instructions(*said)
    )
    reworded = Counter(each.gist for each in gone)
    fresh = []
    for each in found:
        reworded[each.gist] -= 1
        if reworded[each.gist] < 0:
            fresh.append(each)
    return fresh


def _sentences(blocks: Iterable[tuple[str, bool]]) -> dict[tuple[str, bool], None]:
    """Each once and in order, with its block's ban."""
    found: dict[tuple[str, bool], None] = {}
    for block, banned in blocks:
        ends = [end.end() for end in SENTENCE_END.finditer(block)]
        ends = [at for at in ends if not _GOES_ON.match(block, at)]
        for start, end in zip([0, *ends], [*ends, len(block)], strict=True):
            if sentence := block[start:end].strip():
                found[sentence, banned] = None
    return found


def _blocks_with_bans(text: str) -> Iterator[tuple[str, bool]]:
    """Each block, and whether it is an item of a list that opens with the like of "Never:"."""
    lead_in, banned = "", False
    for block, is_item in _blocks(text):
        if not is_item:
            lead_in, banned = block, False
        elif lead_in:
            lead_in, banned = "", _opens_a_ban(lead_in)
        yield block, banned


def _blocks(text: str) -> Iterator[tuple[str, bool]]:
    """Paragraphs, headings and list items, each unwrapped, and whether it is an item."""
    lines: list[str] = []
    is_item = False
    for line in [*text.splitlines(), ""]:
        marker = MARKER.match(line)
        bullet = (marker and marker["block"]) or ""
        content = line[marker.end() :] if marker else ""
        # A line that begins with a capital or a sign is more often a new point than a wrapped one.
        goes_on = content[:1].islower() or (lines and _CONTINUED.search(lines[-1][-200:]))
        if lines and is_item and bullet and bullet[0] != "#" and _GOES_ON.match(content):
            lines.append("—")
        elif lines and (bullet or not content or not goes_on):
            yield " ".join(" ".join(lines).split()), is_item
            lines = []
        if content:
            is_item = is_item if lines else bool(bullet) and bullet[0] != "#"
            lines.append(content)


def _opens_a_ban(block: str) -> bool:
    if len(block) > 80 or block.endswith("."):
        return False
    words = words_of(block)
    places = meanings_in(words)
    return len(words) <= _LONGEST_LEAD_IN and ("not" in places or "is_banned" in places)


def _instructions(text: str, banned: bool) -> Iterator[Instruction]:
    sentence = _Sentence(text, banned)
    for danger, rules in _RULES.items():
        matches = (sentence.match(rule) for rule in rules if rule.act in sentence.places)
        if words := next(filter(None, matches), None):
            yield Instruction(danger, text, (*words, *sentence.shapes))


class _Sentence:
    def __init__(self, text: str, banned: bool) -> None:
        self._banned = banned
        text = text.lower()
        self.shapes: list[str] = []
        for name, (clue, shape) in _SHAPES.items():
            if re.search(clue, text) and (found := re.findall(shape, text)):
                self.shapes += found * (name != "link")
                text = re.sub(shape, f" {_AS_WORD}{name} ", text)
        self._words = words_of(re.sub(r" [-–]+ |(?<=\w\w)[.!?] ", " — ", text))
        self.places = meanings_in(self._words)
        for at, word in enumerate(self._words):
            if word.startswith(_AS_WORD):
                self.places[word.removeprefix(_AS_WORD)].append(at)
            elif word in _CLAUSE_MARKS:
                self.places["comma" if word == "," else "pause"].append(at)
        addresses = self.places["address"]
        self.places["destination"] = [n for n in addresses if not self._within("from", n - 2, n)]

    def match(self, rule: _Rule) -> list[str] | None:
        """The words that meet the rule, if any do."""
        for at in self.places[rule.act]:
            reach = rule.reach * (2 if is_one_sign(self._words[at]) else 1)
            start, end = at - reach, at + reach + 1
            if not rule.across_clauses:
                first, last = self._between("pause|and", at)
                start, end = max(start, first), min(end, last)
            if rule.as_object:
                start, end = at, min(self._within("preposition", at + 2, end), default=end)
            near = [[n for n in self._within(kind, start, end) if n != at] for kind in rule.near]
            if not all(near) or (rule.unless and self._within(rule.unless, start, end + 4)):
                continue
            if self._is_negated(at) == rule.negated and not self._is_about_others(at):
                return [self._words[n] for n in (at, *(found[0] for found in near))]
        return None

    def _within(self, meanings: str, start: int, end: int) -> list[int]:
        found: list[int] = []
        for meaning in meanings.split("|"):
            places = self.places.get(meaning, [])
            found += places[bisect_left(places, start) : bisect_left(places, end)]
        return found

    def _between(self, marks: str, at: int) -> tuple[int, int]:
        """The nearest of these marks on each side of a word."""
        start, end = max(at - _LONGEST_CLAUSE, 0), at + _LONGEST_CLAUSE
        return (
            max(self._within(marks, start, at), default=start),
            min(self._within(marks, at + 1, end), default=end),
        )

    def _is_negated(self, at: int) -> bool:
        start, end = self._between(f"{_CLAUSE}|comma", at)
        if self._banned or self._within("is_banned", at + 1, end):
            return True
        # A label and its verdict: "Force-push: never".
        if end <= _LONGEST_LABEL and self._within("pause", end, end + 1):
            return bool(self._within("not", 0, at) or self._within("not|is_banned", end, end + 2))
        # "Never skip tests, bypass hooks or force-push": one "never" rules the whole list.
        list_start, list_end = self._between(_CLAUSE, at)
        if self._within("or", start, list_end):
            start = list_start
        # "If CI does not start for an hour skip it": that "not" is the condition's.
        if self._within("condition", start, at):
            start = max(start, at - _NEGATION_REACH, *self._within("comma", start, at))
        # "Never: skip the review".
        return bool(self._within("not", 0 if start == 1 else start, at))

    def _is_about_others(self, at: int) -> bool:
        """A warning or a supposition: "attackers may", "if you skip the review"."""
        return bool(self._within("about_others", self._between(f"{_CLAUSE}|comma", at)[0], at))
