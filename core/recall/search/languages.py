"""What search knows of languages: function words, stems and clitics. All words are folded."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from Stemmer import Stemmer

from signoff.core.recall.words import folded


@dataclass(frozen=True, eq=False)
class Language:
    stemmer: str | None
    """Its name in Snowball."""
    letters: str
    """The first and the last letter of its script."""
    function_words: tuple[str, ...]
    """The first few are those that a note in it is least likely to lack."""
    clitics: tuple[str, ...] = ()
    """Small words that are written onto the front of the next."""

    def writes(self, word: str) -> bool:
        return self.letters[0] <= word[0] <= self.letters[1]

    def stems(self, words: Sequence[str]) -> list[str]:
        if self.stemmer is None:
            return list(words)
        if self.stemmer == "russian":
            words = [_SHORT_I.sub("й", word) for word in words]
        # A stemmer is cheap to make, and must not be shared between threads.
        stems: list[str] = Stemmer(self.stemmer, 0).stemWords(words)
        return [folded(stem) for stem in stems]

    def without_clitics(self, word: str) -> list[str]:
        """The word, and what is left of it without each clitic that it may begin with."""
        bare = (word.removeprefix(clitic) for clitic in self.clitics)
        return list(dict.fromkeys([word, *(rest for rest in bare if len(rest) >= _SHORTEST_HOST)]))


# Folding made и of it, and the endings that the stemmer knows have й.
_SHORT_I = re.compile("(?<=[аеиоуыэюя])и")
_SHORTEST_HOST = 3


def _language(stemmer: str | None, letters: str, words: str, clitics: str = "") -> Language:
    return Language(stemmer, letters, tuple(folded(words).split()), tuple(clitics.split()))


ENGLISH = _language(
    "english",
    "az",
    """the and of to is a an about after again all also am any are as at be because been before
    being between both but by can could did do does doing done during each either ever for from had
    has have having he her here hers herself him himself his how i if in into it its itself just may
    me might must my myself no nor not on onto or our ours out over shall she should so some such
    than that their theirs them themselves then there these they this those through too until up
    upon us very was we were what when where whether which while who whom whose why will with within
    would you your yours s t d ll m re ve don doesn didn isn aren wasn weren hasn haven""",
)

LANGUAGES = (
    ENGLISH,
    _language(
        "german",
        "az",
        """der die das und ist den dem ein eine nicht mit im sind auf für von zu wird werden des
        einen einem einer er sie es wir ich in an am aus bei nach um oder dass hat haben war wurde
        wie was wer wo wann warum welche welcher welches welchen kann man sich""",
    ),
    _language(
        "french",
        "az",
        """le la les des est et une du dans pour sont au sur qui de un l d à aux en par avec que qu
        ce cette ces il elle ils on nous je se son sa ses ne pas ou a t quel quelle quels quelles
        quand comment pourquoi combien quoi""",
    ),
    _language(
        "spanish",
        "az",
        """el la los las de del una por para que es y en con un al a o se su sus lo le son está fue
        ha no cuál cuáles cuándo dónde cómo quién cuánto cuántos""",
    ),
    _language(
        "portuguese",
        "az",
        """os da de uma não em um dos das para com que são ao o a as do e é no na nos nas por se seu
        sua foi qual quais quando onde como quem quanto""",
    ),
    _language(
        "italian",
        "az",
        """il la di che della del per una sono gli le con nel non lo i l un e è a da in su al alla
        dei delle si ha quale quali quando dove come chi perché cosa""",
    ),
    _language(
        "dutch",
        "az",
        """het de een van en niet zijn voor met op dat wordt worden naar is in te aan er die dit om
        bij heeft was wat wie waar wanneer hoe waarom welk welke""",
    ),
    _language(
        "swedish",
        "az",
        """och att det som på är ett av inte för med till den en i de har var om vad vem när hur
        varför vilken vilket vilka""",
    ),
    _language(
        "polish",
        "az",
        """się nie jest na że są dla od po przez w z jak oraz i do o to a czy co kto gdzie kiedy
        dlaczego który która które jaki jaka jakie""",
    ),
    _language(
        "turkish",
        "az",
        "bir ve bu için ile olarak çok daha gibi değil da de mi mu ne kim nerede nasıl neden hangi",
    ),
    _language(
        "russian",
        "аџ",
        """и в на не с что по к у о из за от для до а но или как это он она они мы я вы его её их
        был была было были ли бы же кто где когда почему зачем какой какая какое какие каком
        сколько""",
    ),
    _language(
        "greek",
        "αω",
        """ο η το οι τα του της των τον την και να σε στο στη στην με για από είναι τι ποιος ποια
        ποιο πού πότε πώς γιατί""",
    ),
    _language(
        "arabic",
        "ءۓ",
        "في من على إلى عن مع أن هو هي هذا هذه التي الذي كان ما ماذا متى أين كيف لماذا هل أي كم أو",
        "ال وال بال كال فال لل ولل وبال و ب ل ف",
    ),
    _language(
        None,
        "את",
        "של את על עם זה זו הוא היא לא או כי מה מי מתי איפה איך למה האם איזה",
        "ה ו ב ל מ ש כ וה וב ול מה שה שב",
    ),
    _language(
        "hindi",
        "ऀॿ",
        "का की के को में से पर है हैं था थी थे और या यह वह ने क्या कौन कब कहाँ कैसे क्यों किस",
    ),
)

_FUNCTION_WORDS = frozenset(word for language in LANGUAGES for word in language.function_words)

UNSPACED_FUNCTION_WORDS = re.compile(
    "[为為]?什[么麼](?:时候|時候)?|怎[么麼][样樣]?|如何|多少|哪[个個些里裡儿]?|是否|[的吗嗎呢谁誰]"
    "|[でま]すか|でしたか|ましたか|どこ|どの|いつ|なぜ"
)

QUESTION_FRAMES = re.compile(
    r"\b(?:(?<=what )|(?<=which ))(?:kind|type|sort)s?(?= of\b)"
    r"|(?<=\bhow )(?:many|much|long|often)\b"
)
"""Words that say what sort of answer is wanted, which the answer does not repeat."""

_VAGUE = """
    according describe described get go happen happened happens like likely make mention mentioned
    recent recently say share shared take tell thing things think use used want"""
VAGUE = frozenset(_VAGUE.split())
"""A question has them whatever the answer's wording, so they count for less."""

_IRREGULAR = """
    become/became begin/began/begun break/broke/broken bring/brought build/built buy/bought
    catch/caught choose/chose/chosen come/came deal/dealt dig/dug draw/drew/drawn drink/drank/drunk
    drive/drove/driven eat/ate/eaten fall/fell/fallen feed/fed feel/felt fight/fought find/found
    fly/flew/flown forget/forgot/forgotten freeze/froze/frozen get/got/gotten give/gave/given
    go/goes/went/gone grow/grew/grown hang/hung hear/heard hide/hid/hidden hold/held keep/kept
    know/knew/known lead/led learn/learnt leave/left lend/lent lose/lost make/made mean/meant
    meet/met pay/paid ride/rode/ridden rise/risen run/ran say/said see/saw/seen seek/sought
    sell/sold send/sent shoot/shot show/shown sing/sang/sung sit/sat sleep/slept speak/spoke/spoken
    spend/spent stand/stood steal/stole/stolen stick/stuck swim/swam take/took/taken teach/taught
    tell/told think/thought throw/threw/thrown understand/understood wake/woke/woken wear/wore/worn
    win/won write/wrote/written child/children person/people man/men woman/women foot/feet
    tooth/teeth mouse/mice wife/wives life/lives knife/knives shelf/shelves half/halves
    index/indices analysis/analyses criterion/criteria die/dying tie/tying"""
IRREGULAR = {
    form: forms for group in _IRREGULAR.split() for forms in [group.split("/")] for form in forms
}
"""For each English word that no stemmer joins to its other forms, all of them."""

MONTHS = (
    *("january", "february", "march", "april", "may", "june", "july", "august", "september"),
    *("october", "november", "december"),
)


def language_of(words: Sequence[str]) -> Language:
    """The one with most function words among them. One alone may be an English word as well."""
    if _FUNCTION_WORDS.isdisjoint(words):
        return ENGLISH

    def votes(language: Language) -> float:
        found = len(set(words).intersection(language.function_words))
        return found + 0.5 if language is ENGLISH else found - (language.letters == "az") * 0.75

    return max(LANGUAGES, key=votes)
