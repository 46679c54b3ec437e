"""The language of a text, as a file or the user names it, or as its words show."""

import re
import unicodedata

from marscope.core.pronouns import NEOPRONOUNS, PRONOUNS

ENGLISH = "en"
NAMES_OF_ENGLISH = ("en", "eng", "english")
# In ISO 639, these say that the language is not known, or that there are several.
UNDETERMINED = ("und", "mul", "mis", "zxx", "unknown")
# A code or a name, and then perhaps a region or a script, as in "pt-BR".
TAG = re.compile(r"([a-z]{2,20})(?:[-_][\w-]+)?")

# Frequent in English and rare in its neighbours. "In", "is", "was" and "ze" are Dutch too.
ENGLISH_WORDS = frozenset(
    """the and that with you your this these those from have has been be are were not would should
    could can which what when who how there to or if by at our about""".split()
).union(PRONOUNS.keys() - NEOPRONOUNS)
# Frequent in each language, and no common word or abbreviation of English. Where one list serves
# several languages, their codes are joined.
FREQUENT_WORDS = {
    "da nb sv": """och og att det jag jeg han hun hon hans hennes hendes
        inte ikke ett som har var av af til från fra sig seg sin""",
    "nl": """de het een en van dat niet hij zij ze ik je hem haar zijn op te voor naar ook maar
        aan bij uit er nog dan wel heeft hebben wordt werd deze dit zich mijn om geen toen""",
    "fi": "ja ei oli se sen ovat mutta kun ole kanssa niin",
    "fr": """le la les un une des du et est il elle ils elles ne pas que qui dans pour sur avec
        sa ses au aux ce cette nous vous lui mais sont mon leur l' d' qu' n' s' c' j'""",
    "de": """der das dem den ein eine einen einem einer und ist nicht sie es ich wir ihr ihn ihm
        ihre sein seine sich mit zu auf von im aus nach auch aber sind wird hatte dass sehr""",
    "id": "yang dia itu ini tidak dengan untuk dari ke adalah mereka saya",
    "it": """di che non una gli della nel con lei sono ha suo sua anche questo molto alla""",
    "pl cs": "nie na jest jego jej jak ale tak jako nebo byl byla jsem oraz",
    "pt": "uma os ao da dos ele ela eles com em seu foi muito mais",
    "es": """el los las y del lo su sus por para ella ellos muy pero como esta este fue
        tiene yo""",
    "tr": "bir ve bu ile ama onu daha",
}
FOREIGN_WORDS = frozenset(" ".join(FREQUENT_WORDS.values()).split())
NAME_PARTICLES = frozenset(
    "da de del della den der des di dos du el la las le los van von y d'".split()
)
# A French "l'" is a word of its own. What has digits, dots or slashes in it is code.
WORD = re.compile(r"(?<![\w./@$%-])(?:(?i:qu|[cdjlns])'|[^\W\d_]+(?:'[a-z]+)?(?![\w/(-]|\.\w| ?=))")
SENTENCE_END = re.compile(r"[a-z][.!?]\s+[A-Z]")
# English has names in other scripts between brackets, and Greek letters as symbols.
ASIDE = re.compile(r"\([^()]*\)|\b[α-ωµ]\w?\b")
# Thai, Lao, Tibetan, Burmese, Khmer, Japanese and Chinese.
UNSPACED = re.compile("[\u0e00-\u0fff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff]")
SAMPLES, SAMPLE_LENGTH = 10, 1000


def language_named(tag: object) -> str:
    """In lower case and without a region. It is empty if the tag names no language."""
    found = TAG.fullmatch(tag.strip().lower()) if isinstance(tag, str) else None
    if not found or found[1] in UNDETERMINED:
        return ""
    return ENGLISH if found[1] in NAMES_OF_ENGLISH else found[1]


def is_clearly_foreign(text: str) -> bool:
    """It takes words of another language, since lists and code lack English words too."""
    sample = _sample(text)
    words = WORD.findall(ASIDE.sub(" ", sample))
    english = sum(word.lower().partition("'")[0] in ENGLISH_WORDS for word in words)
    foreign = _foreign_words(words)
    if len(set(foreign)) > 1 and len(foreign) >= max(len(words) / 8, 3 * english + 1):
        return True
    # Running prose in a language that has neither accents nor a list above.
    vocabulary = {word for word in words if word.islower()}
    is_prose = len(vocabulary) >= 60 and len(SENTENCE_END.findall(sample)) >= len(words) / 40
    return is_prose and english < len(words) / 100


def likely_language(text: str) -> str:
    """Of a text that is not English, by its frequent words. It is empty if those leave doubt."""
    words = [word.lower() for word in WORD.findall(_sample(text))]
    counts = {
        codes: sum(map(frozenset(frequent.split()).__contains__, words))
        for codes, frequent in FREQUENT_WORDS.items()
    }
    best, second = sorted(counts, key=counts.__getitem__, reverse=True)[:2]
    is_clear = counts[best] > max(len(words) / 10, 1.5 * counts[second])
    return best if is_clear and " " not in best else ""


def lacks_spaces(text: str) -> bool:
    """Whether it is in a script that does without spaces between words, and has few."""
    sample = _sample(text)
    return len(UNSPACED.findall(sample)) > max(len(sample) / 3, 5 * sample.count(" "))


def _sample(text: str) -> str:
    """From all over a long text, whose title page or motto may be in another language."""
    step = max(len(text) // SAMPLES, SAMPLE_LENGTH)
    pieces = (text[start : start + SAMPLE_LENGTH] for start in range(0, len(text), step))
    return unicodedata.normalize("NFC", "".join(pieces)).replace("’", "'")


def _foreign_words(words: list[str]) -> list[str]:
    """Names are passed over: "José", and the "van der" of "Mies van der Rohe"."""
    found = []
    for word, following in zip(words, [*words[1:], ""], strict=False):
        lower = word.lower()
        is_in_name = lower in NAME_PARTICLES and following.istitle()
        is_acronym = word.isupper() and word[1:].isalpha()
        is_listed = lower in FOREIGN_WORDS and not is_in_name and not is_acronym
        if is_listed or (not word.isascii() and not word[0].isupper()):
            found.append(lower)
    return found
