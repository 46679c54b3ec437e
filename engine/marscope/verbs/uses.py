"""Each use of a main verb, with its subject, object and frame, read off the chunks around it."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from marscope.verbs.chunks import Chunk, Tagged, chunk

LONGEST_FRAME = 3
# How many chunks are looked at, on each side of a verb.
CHUNKS_BEFORE = 8
CHUNKS_AFTER = 9
NOMINATIVE = frozenset("i he she we they who thou".split())
RELATIVE = frozenset({"which", "that"})
SUBORDINATORS = frozenset(
    "that if whether because while although though unless as than since until till".split()
)
# After a verb, these mostly say when or where, and are no object: "arrived that night".
ADVERBIAL_NOUNS = frozenset(
    "today tomorrow yesterday tonight morning afternoon evening night day week moment home".split()
)
# These may stand between a verb and its object: "had n't the time", "took away the baby".
ADVERBS_BEFORE_OBJECT = frozenset(
    "not n't never ever always also only just quite rather away back aside forth".split()
)
# These open a clause from which the object may be missing: "what she made".
FRONTED = frozenset({"what", "whatever", "which", "whom"})
# Penn tags.
ADJECTIVES = ("JJ", "JJR", "JJS")
ADVERB = "RB"
PARTICLE = "RP"
OPENING_QUOTE = "``"
CLOSING_QUOTE = "''"


class VerbUse(NamedTuple):
    """`frame` has the NP and PP chunks that follow. `complement` is "clause" or "predicate" if one
    of those follows instead, "participle" if the verb is a bare one ("a wall painted red"), and
    "gap" if its object may stand before it ("the wall she painted")."""

    verb: Tagged
    is_passive: bool
    subject: Tagged | None
    object: Tagged | None
    frame: tuple[str, ...]
    particle: str
    complement: str


def uses(words: Sequence[Tagged]) -> Iterator[VerbUse]:
    chunks = list(chunk(words))
    for at, verb in enumerate(chunks):
        if verb.kind == "VP" and verb.head.lemma.isalpha():
            before = chunks[max(at - CHUNKS_BEFORE, 0) : at]
            after = chunks[at + 1 : at + 1 + CHUNKS_AFTER]
            use = _use(before, verb, after)
            if not _is_stranded_auxiliary(use):
                yield use


def _is_stranded_auxiliary(use: VerbUse) -> bool:
    """As in "so she has" and "he had, of course, left". As a main verb it needs an object."""
    return use.verb.lemma == "have" and not (use.object or use.complement or use.is_passive)


def _use(before: list[Chunk], verb: Chunk, after: list[Chunk]) -> VerbUse:
    # A particle may stand before the object or after it.
    particle = next((part.head.form for part in after[:2] if part.kind == PARTICLE), "")
    after = [part for part in after if part.kind != PARTICLE]
    if _kinds(after[:2]) == [ADVERB, "NP"] and after[0].head.form in ADVERBS_BEFORE_OBJECT:
        after = after[1:]
    complement = "clause" if _reports_speech(before, verb) else _complement(after)
    frame = () if complement else _frame(after)
    has_object = frame[:1] == ("NP",) and not verb.is_passive
    object_ = after[0].head if has_object else None
    subject = _subject(before) if verb.is_finite else None
    if verb.head.tag == "VBN" and not (verb.has_auxiliary or complement or has_object):
        complement = "participle"
    if subject and not (complement or has_object or verb.is_passive) and _follows_object(before):
        complement = "gap"
    return VerbUse(verb.head, verb.is_passive, subject, object_, frame, particle, complement)


def _kinds(chunks: list[Chunk]) -> list[str]:
    return [part.kind for part in chunks]


def _reports_speech(before: list[Chunk], verb: Chunk) -> bool:
    """As in "'No,' said Ann" and "'No,' she said"."""
    kinds = _kinds(before[-2:])
    return verb.is_finite and (kinds[-1:] == [CLOSING_QUOTE] or kinds == [CLOSING_QUOTE, "NP"])


def _follows_object(before: list[Chunk]) -> bool:
    """Whether the subject opens a relative clause or a question: "the scheme I had"."""
    chunks = [part for part in before if part.kind != ADVERB]
    if _kinds(chunks[-2:]) != ["NP", "NP"] or chunks[-1].head.form in (*RELATIVE, "who"):
        return False
    fronted = chunks[-2].head
    if fronted.form in FRONTED or fronted.tag == "WDT":
        return _kinds(chunks[-3:-2]) != ["IN"]
    return fronted.tag in ("NN", "NNS") and fronted.form not in ADVERBIAL_NOUNS


def _subject(before: list[Chunk]) -> Tagged | None:
    """The noun chunk before the verb, or the one that its prepositional phrases hang from."""
    chunks = [part for part in before if part.kind != ADVERB]
    if len(chunks) > 1 and chunks[-1].head.form in RELATIVE:
        chunks.pop()
        if chunks[-1].kind == ",":
            chunks.pop()
    elif chunks and chunks[-1].head.form in NOMINATIVE:
        return chunks[-1].head
    while _kinds(chunks[-3:]) == ["NP", "IN", "NP"] and _is_preposition(chunks[-2]):
        chunks = chunks[:-2]
    return chunks[-1].head if chunks and chunks[-1].kind == "NP" else None


def _complement(after: list[Chunk]) -> str:
    if not after:
        return ""
    first = after[0]
    second = after[1] if len(after) > 1 else first
    after_adverb = second if first.kind == ADVERB else first
    opens_clause = (
        after_adverb.is_infinitive
        or first.kind in ("WRB", OPENING_QUOTE)
        or first.head.tag in ("WP", "WDT")
        or (first.kind == "IN" and first.head.form in ("that", "if", "whether"))
        or (first.kind == "NP" and (second.is_finite or first.head.form in NOMINATIVE))
        or (first.kind in (",", ":") and second.kind == OPENING_QUOTE)
    )
    if opens_clause:
        return "clause"
    return "predicate" if after_adverb.kind in ADJECTIVES else ""


def _frame(after: list[Chunk]) -> tuple[str, ...]:
    frame: list[str] = []
    at = 0
    while at < len(after) and len(frame) < LONGEST_FRAME:
        here = after[at]
        if here.kind == "NP" and all(member == "NP" for member in frame):
            # After an adverb, a noun phrase is seldom the object.
            if at > len(frame) or here.head.form in ADVERBIAL_NOUNS:
                break
            frame.append("NP")
        elif _is_preposition(here) and _kinds(after[at + 1 : at + 2]) == ["NP"]:
            at += 1
            # "Of" nearly always belongs to the noun before it.
            if not (frame and here.head.form == "of"):
                frame.append(f"PP:{here.head.form}")
        elif here.kind != ADVERB:
            break
        at += 1
    return tuple(frame)


def _is_preposition(word: Chunk) -> bool:
    return (
        word.kind in ("IN", "TO")
        and word.head.form not in SUBORDINATORS
        and word.head.form.isalpha()
    )
