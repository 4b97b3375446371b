"""Text that looks like a credential. Every pattern is bounded, so a search is linear."""

import re
from binascii import a2b_base64
from collections.abc import Iterator
from functools import cache
from itertools import pairwise

# Each shape starts with a literal, which lets the search skip ahead.
_SHAPES = {
    "an AWS access key": r"A[KS]IA[A-Z2-7]{16}\b",
    "a GitHub token": r"g(?:h[pousr]_[A-Za-z0-9]{36,255}|ithub_pat_\w{60,255})",
    "a GitLab token": r"glpat-[\w-]{20,255}",
    "a Slack token": r"x(?:ox[abeprs]|app)-\d[A-Za-z0-9-]{20,255}",
    "a Slack webhook": r"hooks\.slack\.com/services/T\w{6,16}/B\w{6,16}/\w{20,40}",
    "a Stripe key": r"[sr]k_live_[A-Za-z0-9]{20,255}",
    "a Google API key": r"AIza[\w-]{35}",
    "a model API key": r"sk-(?:(?:ant|proj|svcacct|or)-[\w-]{32,255}|[A-Za-z0-9]{32,255})",
    "a Hugging Face token": r"hf_[A-Za-z0-9]{34,64}",
    "an npm token": r"npm_[A-Za-z0-9]{36}",
    "a PyPI token": r"pypi-AgE[\w-]{50,255}",
    "a SendGrid key": r"SG\.[\w-]{22}\.[\w-]{43}",
    "an age secret key": r"AGE-SECRET-KEY-1[A-Z0-9]{58}",
    "a JSON web token": r"eyJ(?<![\w-]eyJ)[\w-]{10,1000}+\.eyJ[\w-]{10,8000}+\.[\w-]{20,255}",
}
_PRIVATE_KEY = r"-----BEGIN [A-Z ]{0,20}PRIVATE KEY(?: BLOCK)?-----[\s\S]{0,200}?[A-Za-z0-9+/]{40}"
_URL_PASSWORD = r"://([^\s:/@]{0,100}+):([^\s/@]{3,200}+)@([\w\[][\w.-]{0,100})"
# Searched for in lower case. Ignoring case would keep the search from skipping ahead.
_ASSIGNMENT = (
    r"(?:pass(?:word|wd|phrase)|pwd|secret(?:[_ -]?key)?|token"
    r"|api[_ -]?key|access[_ -]?key|private[_ -]?key|密码|密钥|口令|令牌|パスワード)"
    r"[\"'`*]{0,3}[ \t]{0,8}(?:=>|:=|[:=：]|is\b|[是为])[\"'`* \t]{0,12}"
    r"([!#-&(-+\--_a-~]{8,200}+)"
)
_NAME_PARTS = ("pass", "pwd", "secret", "token", "key", "密", "令", "パスワード")
"""Each of those names holds one, and they are far quicker to look for."""
_BEARER = r"Bearer ([\w.~+/=-]{20,200})"
_ANY_KIND = "a password or key"
# In a connection string or a query, a value ends where the next name begins.
_NEXT_SETTING = r"[;&](?=[A-Za-z_]{3,40}(?:=|\Z))"
_CALL = r"[&*]?[A-Za-z_$][\w.:$]*+[(\[](?:\s|[^\n]*[)\]](?!\w))"
# Tokens that open nothing: a place in a list, or the key to a public badge.
_PUBLIC_TOKEN = r"(?:page|next|continuation|cursor|sync|idempotency|\.svg\?)[_ -]?token\Z"
# The last is the name in the sample token of the JWT docs, in each of its Base64 spellings.
_SAMPLE_KEY = r"(?i:example|your.?(?:api|key|token)|x{6})|0{8}|Sm9obiBEb2|pvaG4gRG9l|Kb2huIERvZ"
_SAMPLE_USER = r"(?i)(?:my|your)?.?(?:user(?:.?name)?|login|foo)\Z"
_SAMPLE_HOST = r"(?i)(?:^|\.)(?:example(?:\.\w+)?|test|localhost|127\.0\.0\.1|host(?:name)?)\Z"
_SAMPLE_PASSWORD = r"(?i)x+|xyz|abc|123\d{0,3}|foo|bar|baz|test|p[a@4]ssw[o0]rd|[a-z_-]+password"
_STAND_IN = (
    r"(?i)example|your|placeholder|redacted|change.?me|dummy|sample|x{4}|\*{3}|\.{3}|0{6}"
    r"|…|^\$[({]|^[$%][\w{(]\w*[})%]?$|[<{\[].*[>}\]]|^(?:my|the)?.?(?:pass(?:word|wd)?|pwd|secret|token)$"
)
_NOT_A_SECRET = (
    r"(?i)^[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}$"  # a UUID
    r"|^(?:sha\d+[:-]|md5:|\$(?:2[aby]|argon2\w+|[156y])\$)"  # a hash
    r"|^0x[0-9a-f]{40}$|^arn:"  # the public name of a contract or a resource
    r"|://|^[~.]{0,2}/[\w./-]+$|^[a-z_.]+[(\[]|^\d{4}-\d\d-\d\d"  # an address, code, a date
)
_FOLDING_TO_ASCII = {"İ": "i", "ı": "i", "ſ": "s", "\u212a": "k"}

_compiled = cache(re.compile)


def secrets(text: str) -> list[str]:
    """The kinds of credential present. A finding never holds the value."""
    kinds = list(dict.fromkeys(kind for kind, _ in secret_values(text)))
    return [kind for kind in kinds if kind != _ANY_KIND] or kinds


def secret_values(text: str) -> Iterator[tuple[str, str]]:
    """The kind and the text of each credential."""
    for kind, shape in _SHAPES.items():
        for key in _compiled(shape, re.ASCII).finditer(text):
            if _is_real(key):
                yield kind, key[0]
    yield from (("a private key", key[0]) for key in re.finditer(_PRIVATE_KEY, text))
    for url in re.finditer(_URL_PASSWORD, text):
        if not _is_sample_login(*url.groups()):
            yield "a URL with a password", url[2]
    for start, end in _named_values(text):
        value = re.split(_NEXT_SETTING, text[start:end])[0]
        is_code = text[start - 1] not in "\"'`" and re.match(_CALL, text[start : end + 80])
        is_literal = not (is_code or _is_cut_short(text, start + len(value.rstrip("."))))
        if is_literal and _looks_random(value := value.rstrip(".;)*")):
            yield _ANY_KIND, value


def _named_values(text: str) -> Iterator[tuple[int, int]]:
    """Where the value stands that follows a word such as `password:` or `Bearer`."""
    # Bytes lower their ASCII letters alone, so every character keeps its place.
    lowered = text.encode(errors="replace").lower().decode()
    for letter, plain in _FOLDING_TO_ASCII.items():
        lowered = lowered.replace(letter, plain)
    has_a_name = any(part in lowered for part in _NAME_PARTS)
    for match in re.finditer(_ASSIGNMENT, lowered) if has_a_name else ():
        if not re.search(_PUBLIC_TOKEN, lowered[max(match.start() - 16, 0) : match.start() + 5]):
            yield match.span(1)
    yield from (match.span(1) for match in re.finditer(_BEARER, text))


def _is_real(key: re.Match[str]) -> bool:
    before = key.string[max(key.start() - 1, 0) : key.start()]
    inside_a_word = before.isascii() and before.isalnum()
    return not inside_a_word and not re.search(_SAMPLE_KEY, key[0])


def _is_cut_short(text: str, end: int) -> bool:
    return text.startswith(("..", "…", " ...", " …"), end)


def _is_sample_login(user: str, password: str, host: str) -> bool:
    if re.search(_STAND_IN, password) or re.fullmatch(_SAMPLE_PASSWORD, password):
        return True
    is_sample = password == user or re.search(_SAMPLE_HOST, host) or re.match(_SAMPLE_USER, user)
    return bool(is_sample) and not _looks_random(re.sub("%[0-9A-F]{2}", "", password))


def _is_made_up(value: str) -> bool:
    """Typed along the alphabet, as abc123 is, or a stand-in in Base64."""
    steps = sum(ord(b) - ord(a) == 1 for a, b in pairwise(value.lower()))
    if steps * 2 > len(value) or value.startswith("123456"):
        return True
    try:
        return re.search(rb"(?i)password|secret|example", a2b_base64(value)) is not None
    except ValueError:
        return False


def _looks_random(value: str) -> bool:
    """Words, names and versions rarely switch between letters, capitals, digits and signs."""
    if re.search(_STAND_IN, value) or re.search(_NOT_A_SECRET, value) or _is_made_up(value):
        return False
    # A capital that starts a word is no switch.
    plain = re.sub(r"[A-Z][a-z]{3,}", lambda word: word[0].lower(), value)
    kinds = [
        (letter.isdigit(), letter.isupper(), letter.islower())
        for letter in plain
        if letter not in "-_./"
    ]
    switches = sum(one != other for one, other in pairwise(kinds))
    return switches >= 3 and switches * 5 >= len(kinds)
