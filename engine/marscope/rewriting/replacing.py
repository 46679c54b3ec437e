"""Which pronouns give way to names, and the changes to the text that each one brings. These reach
its verbs: "they're" is written out, and "they are" may need "is"."""

from collections.abc import Iterator
from typing import NamedTuple

from marscope.core.document import Form, Span
from marscope.core.pronouns import PRONOUNS, Gender, Number
from marscope.language.agreement import name_of
from marscope.language.arguments import SUBJECTS
from marscope.language.discourse import Discourse
from marscope.language.phrases import Phrase
from marscope.language.pleonastic import construction_of
from marscope.language.speaker_labels import label_words
from marscope.language.speakers import turn_of_each_word
from marscope.language.tree import Word
from marscope.rewriting.capitals import cased_like, is_shouted
from marscope.rewriting.names import Name, Namer
from marscope.rewriting.possessives import is_possessive
from marscope.rewriting.referents import Referents

FLOATING = frozenset("all both each two three".split())
QUOTES = {'"': '"', "“": "”", "‘": "’", "'": "'", "`": "`"}
# A verb or preposition with a noun, whose possessive must be a pronoun: "did her best".
IDIOMS = frozenset(
    tuple(pair.split("-"))
    for pair in """on-own of-own hold-own do-best try-best do-utmost at-best make-way find-way
    take-time take-leave in-entirety""".split()
)

CONTRACTIONS = {"s": "is", "re": "are", "ve": "have", "ll": "will", "d": "would"}
SINGULARS = {"are": "is", "were": "was", "have": "has", "do": "does"}
NEVER_PASSIVE = frozenset(
    """appeared arrived become been come died disappeared fallen got gotten had happened lived risen
    sat slept stayed stood""".split()
)
AUXILIARIES = ("aux", "auxpass")


class Replacement(NamedTuple):
    """New `words` for a stretch of the text."""

    span: Span
    words: str


def changes_to(text: Discourse, referents: Referents) -> Iterator[list[Replacement]]:
    """For each pronoun that is replaced, the changes that go together."""
    for pronoun, antecedent in referents.antecedents.items():
        last = _paired_with(pronoun, text) or pronoun
        possessive = is_possessive(last, text, referents)
        if (
            possessive is None
            or _must_stay(pronoun, text)
            or _is_speaker(antecedent, pronoun, text)
        ):
            continue
        name = Namer(text, referents, pronoun).for_pronoun()
        if name is None or not _fits(name, pronoun):
            continue
        if words := name.possessive(text) if possessive else name.words:
            yield [_replaced(pronoun, last, words, text), *_changed_verbs(pronoun, name, text)]


def _must_stay(pronoun: Word, text: Discourse) -> bool:
    """Whether no name at all could stand in its place."""
    is_reflexive = pronoun.lower.endswith(("self", "selves"))
    is_acronym = pronoun.form.isupper() and not is_shouted(pronoun, text)
    # In "it is best to wait" a wrong answer would spoil the sentence, so the syntax has the say.
    is_dummy = pronoun.lower == "it" and construction_of(pronoun) is not None
    # "he who hesitates", "a she", "they all"
    is_modified = bool(pronoun.child("relcl", "det")) or _has_floating_quantifier(pronoun, text)
    part = pronoun.head.head
    # "the two of them" are all of them.
    is_counted = pronoun.head.lower == "of" and part.tag == "CD" and bool(part.child("det"))
    is_second_of_pair = pronoun.index > 1 and _paired_with(text.words[pronoun.index - 2], text)
    return (
        is_reflexive
        or is_acronym
        or is_modified
        or is_counted
        or is_dummy
        or bool(is_second_of_pair)
        or _is_part_of_word(pronoun, text)
        or _is_tag_question(pronoun, text)
        or _is_in_idiom(pronoun, text)
    )


def _is_speaker(antecedent: Phrase, pronoun: Word, text: Discourse) -> bool:
    """Such an answer is wrong: whoever speaks says "I", and nobody in a chat is "it"."""
    if PRONOUNS[pronoun.lower][1] is Gender.NEUTER and antecedent.head in text.derived(label_words):
        return True
    turn = text.derived(turn_of_each_word)[pronoun.index]
    if turn.said_by is None or turn.is_guess or antecedent.form is Form.COORDINATION:
        return False
    return [w.lower for w in name_of(antecedent.head)] == [w.lower for w in name_of(turn.said_by)]


def _fits(name: Name, pronoun: Word) -> bool:
    is_singular = PRONOUNS[pronoun.lower][0] is Number.SINGULAR
    if is_singular and name.is_plural and (name.is_coordination or name.words.islower()):
        return False  # A wrong answer. "The United States" is rightly "it".
    if name.is_coordination and pronoun.head.lower == "of" and pronoun.head.head.pos != "NOUN":
        return False  # "both of them"
    complement = pronoun.head.child("attr") if pronoun.dep == "nsubj" else None
    # "It is a lamp" must not become "The lamp is a lamp".
    return not (complement and complement.lower == name.words.split()[-1].lower())


def _replaced(pronoun: Word, last: Word, words: str, text: Discourse) -> Replacement:
    if words.endswith(".") and _form_after(last, text) == ".":
        words = words[:-1]  # "…sued Acme Inc."
    return Replacement(Span(pronoun.span.start, last.span.end), cased_like(pronoun, words, text))


def _changed_verbs(pronoun: Word, name: Name, text: Discourse) -> Iterator[Replacement]:
    contractions = _contractions_on(_paired_with(pronoun, text) or pronoun, text)
    becomes_singular = pronoun.lower == "they" and not name.is_plural
    for word in contractions:
        verb = _written_out(word, text)
        if becomes_singular and word is contractions[0] and verb in ("are", "have"):
            verb = singular(verb)
        space = " " if text.words[word.index - 1].span.end == word.span.start else ""
        yield Replacement(word.span, space + (verb.upper() if pronoun.form.isupper() else verb))
    if becomes_singular:
        for word in _agreeing_verbs(pronoun):
            if word not in contractions:
                yield Replacement(word.span, _with_capitals_of(word, singular(word.lower)))


def _with_capitals_of(word: Word, new: str) -> str:
    if word.form.isupper():
        return new.upper()
    return new.capitalize() if word.form.istitle() else new


def _paired_with(pronoun: Word, text: Discourse) -> Word | None:
    """The second pronoun of "he or she" or "his/her"."""
    words = text.words[pronoun.index : pronoun.index + 3]
    if len(words) < 3 or words[1].lower not in ("or", "/"):
        return None
    genders = {PRONOUNS[word.lower][1] for word in words if word.lower in PRONOUNS}
    return words[2] if genders == {Gender.MASCULINE, Gender.FEMININE} else None


def _has_floating_quantifier(pronoun: Word, text: Discourse) -> bool:
    if pronoun.lower not in ("they", "them") or _form_after(pronoun, text) not in FLOATING:
        return False
    # In "gave them all the money", it counts something else.
    return text.words[pronoun.index + 1].dep not in ("det", "predet", "nummod", "poss")


def _is_part_of_word(pronoun: Word, text: Discourse) -> bool:
    """As in "he-man" and "s/he", or cited as a word between quotation marks."""
    source = text.prose.text
    start = pronoun.span.start
    last = _paired_with(pronoun, text) or pronoun
    end = [last, *_contractions_on(last, text)][-1].span.end
    # Two characters on each side, with spaces in their place beyond the text's ends.
    second_before, before = list(source[max(start - 2, 0) : start].rjust(2))
    after, second_after = list(source[end : end + 2].ljust(2))
    joined_before = before in "-/_)." and second_before.isalnum() and pronoun.form.islower()
    joined_after = after.isalnum() or (after in "-/_'’" and second_after.isalnum())
    return joined_before or joined_after or QUOTES.get(before) == after


def _is_tag_question(pronoun: Word, text: Discourse) -> bool:
    """As in "…, isn't she?" and "…, is she not?"."""
    before = [w for w in text.words[max(pronoun.index - 3, 0) : pronoun.index] if w.dep != "neg"]
    if len(before) < 2 or before[-2].form not in (",", "—", "--") or not before[-1].is_verb:
        return False
    is_auxiliary = before[-1].lemma in ("be", "do", "have") or before[-1].tag == "MD"
    return is_auxiliary and _form_after(pronoun, text) in ("?", ".", "!", "not")


def _is_in_idiom(pronoun: Word, text: Discourse) -> bool:
    before, noun = text.words[pronoun.index - 1], _form_after(pronoun, text)
    if (before.lemma, noun) not in IDIOMS:
        return False
    # In "on her own terms" a name will do.
    return text.words[pronoun.index + 1].dep != "amod"


def _form_after(word: Word, text: Discourse) -> str:
    return text.words[word.index + 1].lower if word.index + 1 < len(text.words) else ""


def _contractions_on(pronoun: Word, text: Discourse) -> list[Word]:
    """There are two in "they'd've"."""
    found: list[Word] = []
    last = pronoun
    for word in text.words[pronoun.index + 1 : pronoun.index + 3]:
        # A tokenised file may have a space before the apostrophe.
        is_attached = word.span.start == last.span.end or word.form[0] in "'’"
        if not is_attached or _letters(word) not in CONTRACTIONS:
            break
        found.append(word)
        last = word
    return found


def _written_out(contraction: Word, text: Discourse) -> str:
    letters = _letters(contraction)
    verb = _next_after_adverbs(contraction, text)
    if letters == "d" and verb and (verb.lower in ("better", "best") or _is_past(verb)):
        return "had"
    if letters == "s" and verb and _makes_perfect(contraction, verb):
        return "has"
    return CONTRACTIONS[letters]


def _agreeing_verbs(subject: Word) -> list[Word]:
    """The verbs that agree with it: "have" and "want" in "they have won and want more"."""
    if subject.dep not in SUBJECTS or subject.child("conj"):
        return []
    verbs = [subject.head]
    for verb in verbs:
        verbs += [c for c in verb.children if c.dep == "conj" and not c.child(*SUBJECTS, "expl")]
    found = []
    governs_infinitives = False
    for verb in verbs:
        auxiliary = verb.child(*AUXILIARIES)
        if auxiliary:
            governs_infinitives = auxiliary.lemma not in ("have", "be", "'ve", "’ve")
            found.append(auxiliary)
        elif verb.is_verb and not (governs_infinitives and verb.tag == "VB"):
            # In "they can sing and dance", the second verb too hangs on "can".
            found.append(verb)
    if found and found[0].tag == "VB" and found[0].dep == "ccomp":
        return []  # "let them go"
    is_past = bool(found) and found[0].tag == "VBD"
    return [verb for verb in found if verb.lower == "were" or _is_present(verb, is_past)]


def singular(verb: str) -> str:
    """The third person singular of a verb that agrees with a plural."""
    if verb in SINGULARS:
        return SINGULARS[verb]
    if verb.endswith(("s", "x", "z", "ch", "sh")) or (verb[-1] == "o" and verb[-2:] != "oo"):
        return verb + "es"
    if verb.endswith("y") and verb[-2:-1] not in "aeiou":
        return verb[:-1] + "ies"
    return verb + "s"


def _is_present(verb: Word, follows_past: bool) -> bool:
    """The tagger often takes a present plural for an infinitive."""
    if verb.lower in ("be", "ai", "got") or not verb.form.lstrip("'’").isalpha():
        return False
    return verb.tag == "VBP" or (verb.tag == "VB" and not follows_past)


def _letters(word: Word) -> str:
    return word.lower.lstrip("'’")


def _next_after_adverbs(word: Word, text: Discourse) -> Word | None:
    for later in text.words[word.index + 1 : word.index + 5]:
        if later.lower in ("better", "best") or later.tag not in ("RB", "DT") or later.dep == "det":
            return later
    return None


def _is_past(verb: Word) -> bool:
    return verb.tag in ("VBN", "VBD")


def _makes_perfect(contraction: Word, verb: Word) -> bool:
    """Tells "she's taken it" from "it's taken"."""
    if verb.lower in NEVER_PASSIVE:
        return True
    if not _is_past(verb):
        return False
    return contraction.dep == "aux" or bool(verb.child("dobj", "ccomp"))
