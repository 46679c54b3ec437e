"""Which capitals belong to a word, and which only to its place in a sentence or a heading."""

from marscope.core.document import Layout
from marscope.language.agreement import first_names, is_personal_name
from marscope.language.discourse import Discourse
from marscope.language.lexicon import noun_senses
from marscope.language.speaker_labels import label_words
from marscope.language.tree import Word

OPENERS = frozenset("\" “ ‘ ' `` ( [ : — –".split())
# The tagger calls these adjectives or common nouns, and they keep their capitals.
PEOPLES = frozenset(
    """african american arab arabic asian australian austrian belgian brazilian british buddhist
    canadian catholic chinese christian cuban czech danish dutch egyptian english european finnish
    french german greek hindu hungarian indian iranian iraqi irish islamic israeli italian japanese
    jewish korean latin mexican muslim nigerian norwegian pakistani palestinian persian polish
    portuguese protestant roman russian scottish soviet spanish swedish swiss syrian thai turkish
    ukrainian victorian vietnamese welsh""".split()
)


def in_running_text(word: Word, text: Discourse) -> str:
    """The word as it would be written in the middle of a sentence."""
    if word.form == word.lower or not takes_capital_from_place(word, text):
        return word.form
    spellings = text.derived(_spellings)
    if word.form in spellings or word.lower.removesuffix("s") in PEOPLES or word.lower in PEOPLES:
        return word.form
    if word.lower in first_names() and word in text.derived(label_words):
        return word.form
    if word.pos == "PROPN":
        # The tagger takes most nouns of a heading for names, and some that open a sentence.
        is_alone = word.dep != "compound" and not word.child("compound")
        is_common = (is_alone or is_in_heading(word, text)) and not is_personal_name(word)
        return word.lower if is_common and word.lower in spellings else word.form
    is_acronym = not word.form.istitle() and not is_shouted(word, text)
    return word.form if is_acronym or is_given_name(word) else word.lower


def is_given_name(word: Word) -> bool:
    """Whatever the tagger says of it."""
    is_listed = word.lower in first_names() and not noun_senses(word.lower)
    return is_listed and word.form.istitle() and word.pos in ("NOUN", "PROPN")


def cased_like(pronoun: Word, name: str, text: Discourse) -> str:
    """The name, with the capitals that the pronoun had."""
    if pronoun.form.isupper():
        return name.upper()
    first_word = name.split()[0].split("-")[0]
    # "iPhone" and "mRNA" begin a sentence as they are.
    if pronoun.form.istitle() and first_word.islower() and takes_capital_from_place(pronoun, text):
        return name[0].upper() + name[1:]
    return name


def takes_capital_from_place(word: Word, text: Discourse) -> bool:
    return opens_sentence(word, text) or is_in_heading(word, text) or is_shouted(word, text)


def opens_sentence(word: Word, text: Discourse) -> bool:
    """A quotation or an aside may open one too, and the parser misses some ends of sentences."""
    if word.index == 0:
        return True
    before = text.words[word.index - 1]
    if before.sentence != word.sentence or before.form in OPENERS:
        return True
    on_new_line = "\n" in text.prose.text[before.span.end : word.span.start]
    return before.form[-1] in ".!?…”)" or (on_new_line and word.pos != "PROPN")


def is_in_heading(word: Word, text: Discourse) -> bool:
    return text.prose.blocks[text.paragraph_of(word)].layout is Layout.HEADING


def is_shouted(word: Word, text: Discourse) -> bool:
    """Whether it is one of several words in capitals, with no small letter near."""
    near = text.words[max(word.index - 2, 0) : word.index + 3]
    cased = [w for w in near if w.sentence == word.sentence and w.lower != w.form.upper()]
    return len(cased) > 1 and all(w.form.isupper() for w in cased)


def _spellings(text: Discourse) -> set[str]:
    """The words as they are written where their place asks for no capital."""
    return {word.form for word in text.words if not takes_capital_from_place(word, text)}
