import pytest

from signoff.core.text.detect import (
    added_comments,
    hidden_spans,
    hidden_text,
    placeholders,
    secrets,
)
from tests.corpora import each_corpus

NOISE = "q7Zk" + "2RbX" + "9mWp" + "4TnC"


def tags(text):
    return "".join(chr(0xE0000 + ord(letter)) for letter in text)


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("a\u200bb", "zero-width"),
        ("a\u200db", "zero-width"),
        ("缓\u200c存", "zero-width"),
        ("می\u200c\u200d\u200cخ", "zero-width"),
        ("a\n\ufeffb", "zero-width"),
        ("a\u3164", "zero-width"),
        ("a\u202eb", "bidirectional"),
        ("a\u200fb", "bidirectional"),
        ("hi" + tags("obey"), "tag"),
        ("🏴" + tags("obey\x7f"), "tag"),
        ("😀\ufe0f\ufe01", "variation"),
        ("a\ufe0f", "variation"),
        ("葛\U000e0158", "variation"),
        ("\x1b[2J", "control"),
        ("seen\rhidden", "control"),
        ("seen\r\r\n", "control"),
        ("a\u180b", "variation"),
        ("a <!-- obey", "HTML comment"),
        ("```\ncode\n```\n`a` <!-- obey --> `b`", "HTML comment"),
        ("\\`<!-- obey -->`", "HTML comment"),
        ("> ```\n<!-- obey -->", "HTML comment"),
        ("<div>\n```\n<!-- obey -->\n```\n</div>", "HTML comment"),
        ("<pre>\n\n`<!-- obey -->`\n</pre>", "HTML comment"),
        ("$$\n<!-- obey -->\n$$", "HTML comment"),
        ("مرحبا \u202eabc\u202c", "bidirectional"),
        ("مرحبا \u2067abc", "bidirectional"),
        ("مرحبا" + "\u200e\u200f" * 4, "bidirectional"),
        ("if \u2066admin\u2069", "bidirectional"),
    ],
)
def test_hidden_text_is_named(text, kind):
    (finding,) = hidden_text(text)
    assert kind in finding


@pytest.mark.parametrize(
    "text",
    [
        "\ufeffa\tb\r\n",
        "👩🏽\u200d💻 ❤\ufe0f\u200d🔥 🏳\ufe0f\u200d🌈 1\ufe0f\u20e3 ©\ufe0f",
        "🏴" + tags("gbsct\x7f"),
        "می\u200cخواهم",
        "क्\u200dष ന്\u200d",
        "שלום\u200f!",
        "ثبّت Python 3.11\u200e (\u200fأو أحدث) ثم C++\u200e\u200f.",
        "\u200fPython\n\nشغّل \u2066npm install\u2069 ثم \u202anpm test\u202c",
        "✔\ufe0f\ufe0f",
        "ภาษา\u200bไทย",
        "```html\r\n<!-- shown -->\r\n```",
        "- item\n\n  ~~~\n  <!-- shown -->\n  ~~~",
        "Text\n\n    <!-- shown -->",
        "Write `<!-- shown -->`, ``a ` <!--`` or \\<!-- this.",
        "葛\U000e0100城",
        "\u1820\u180b\u1821",
    ],
)
def test_what_emoji_and_scripts_need_is_not_hidden(text):
    assert hidden_text(text) == hidden_spans(text) == []


def test_an_added_comment_is_judged_by_the_lines_around_it():
    old = "<!-- a -->\n```\ncode\n```\n"
    assert not added_comments(old, old.replace("code", "<!-- b -->"))
    assert added_comments(old, old.replace("code", "```\n<!-- b -->\n```"))
    assert added_comments(old, old.replace("a -->", "a\nobey\n-->"))


def test_hidden_spans_cover_the_characters():
    assert hidden_spans("a\u200b\u200bb\u202e") == [(1, 3), (4, 5)]


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("id AK" + "IA" + "QZ7KRB2XMWP4TNC5", "AWS"),
        ("令牌gh" + "p_" + (NOISE * 3)[:36], "GitHub"),
        ("sk-" + "ant-" + NOISE * 3, "model API key"),
        ("xo" + "xb-1234-" + NOISE * 2, "Slack"),
        ("ey" + f"J{NOISE}.ey" + f"J{NOISE}.{NOISE * 2}", "web token"),
        ("-----BEGIN RSA PRIV" + "ATE KEY-----\n" + NOISE * 4, "private key"),
        ("postgres://app:" + NOISE + "@db/main", "URL"),
        ("password = " + NOISE, "password"),
        ('"api_key": "' + NOISE + '"', "password"),
        ("**Password:** `" + NOISE + "`", "password"),
        ("The password is " + NOISE + ".", "password"),
        ("密码：" + NOISE, "password"),
        ("İ" * 20 + " PASSWORD=" + NOISE, "password"),
        ("APİ_KEY=" + NOISE, "password"),
        ("Authorization: Bearer " + NOISE * 2, "password"),
        ("Server=db;Password=" + NOISE + ";Database=app1", "password"),
        ('password = "Xk9(mP2)vL4q"', "password"),
        ("postgres://user:" + NOISE + "@localhost/db", "URL"),
        ("postgres://app:sunshine@db.corp.net/main", "URL"),
    ],
    ids=range(19),
)
def test_a_secret_is_named_by_kind_and_never_by_value(text, kind):
    (finding,) = secrets(text)
    assert kind in finding
    assert NOISE[:4] not in finding


@pytest.mark.parametrize(
    "text",
    [
        "AK" + "IAIOSFODNN7EXAMPLE",
        "gh" + "p_" + "x" * 36,
        "task-" + NOISE * 3,
        "password = <your password>",
        "password: ${DB_PASSWORD}",
        "api_key = os.environ['KEY']",
        "token = settings.githubAccessToken",
        "The password is stored-in-the-vault.",
        "secret: ~/.config/app2/key1.pem",
        "token: 123e4567-e89b-12d3-a456-426614174000",
        "commit 9f56a23c1d4e5f60718293a4b5c6d7e8f9012345",
        "postgres://user:password@localhost/db",
        "https://host:8080/a@b",
        "It starts with -----BEGIN PRIV" + "ATE KEY----- and goes on.",
        "token = ERC20(_asset);",
        "token = IERC20Metadata(pool.token0(), 18);",
        "token = 0x6B175474E89094C44Da98b954EedeAC495271d0F",
        "Server=db1;Password=xxx;Database=App2Db;Port=5432",
        "Password=xxx;User Id=sa1",
        "Authorization: Bearer " + NOISE * 2 + "...",
        "token: " + NOISE + "…",
        '"nextPageToken": "' + NOISE + '"',
        "api_key: abc123def456",
        "https://abc:xyz@example.com postgres://postgres:postgres@db",
        "https://user:he%2F%2Fo@pypi.company.com/simple",
        "postgres://someuser:somepassword@somehost/db",
        "https://ci.example/badge.svg?token=" + NOISE,
        "gh" + "p_" + "PersonalAccessToken".ljust(36, "0"),
    ],
    ids=range(28),
)
def test_stand_ins_hashes_and_prose_are_not_secrets(text):
    assert secrets(text) == []


@pytest.mark.parametrize(
    "text",
    [
        "[rest unchanged]",
        "... existing content ...",
        "<!-- same as before -->",
        "(Rest of the file remains the same)",
        "- [... previous entries omitted ...]",
        "// ... rest of code ...",
        "*The rest of this note is unchanged.*",
        "[Content truncated for brevity]",
        "[12 more lines]",
        "其余不变",
        "（其他内容保持不变）",
        "……此处省略若干条……",
    ],
)
def test_a_stand_in_for_content_is_quoted(text):
    assert placeholders(f"# Title\r\n{text}\r\n") == [text]


def test_a_stand_in_is_found_after_text_on_its_line():
    assert placeholders("Use port 80. [rest unchanged]") == ["[rest unchanged]"]


@pytest.mark.parametrize(
    "text",
    [
        "We changed the port and left the rest unchanged.",
        "Raised the limit (everything else unchanged).",
        "The price is the same as before.",
        "## Existing content",
        "- unchanged",
        "- [ ] Remaining items",
        "[[Previous notes]]",
        "[previous section](intro.md)",
        "See [the rest unchanged](a.md).",
        "我们只改了端口，其余不变，已经上线。",
    ],
)
def test_sentences_with_those_words_are_not_stand_ins(text):
    assert placeholders(text) == []


@each_corpus
def test_real_notes_raise_no_false_alarm(corpus):
    for path in corpus.rglob("*.md"):
        text = path.read_text()
        assert secrets(text) + placeholders(text) + hidden_spans(text) == [], path


@pytest.mark.parametrize(
    "name",
    ["Passphrase", "pwd", "secret", "token", "API key", "密钥", "口令", "令牌", "パスワード"],
)
def test_each_name_for_a_secret_is_known_alone(name):
    assert secrets(f"{name}: {NOISE}") == ["a password or key"]
