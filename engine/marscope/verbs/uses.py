"""Each use of a main verb, with its subject, object and frame, read off the chunks around it."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from marscope.verbs.chunks import Chunk, Tagged, chunk

LONGEST_FRAME = 3
NOMINATIVE = frozenset("i he she we they who thou".split())
RELATIVE = frozenset({"which", "that"})
SUBORDINATORS = frozenset(
    "that if whether because while although though unless as than since until till".split()
)
# After a verb, these mostly say when or where, and are no object: "arrived that night".
ADVERBIAL_NOUNS = frozenset(
    "today tomorrow yesterday tonight morning afternoon evening night day week moment home".split()
)
PREDICATES = ("JJ", "JJR", "JJS")


class Use(NamedTuple):
    """`frame` has the NP and PP chunks that follow. `complement` is "clause" or "predicate" if one
    of those follows instead, and "participle" if the verb is a bare one: "a wall painted red"."""

    verb: Tagged
    is_passive: bool
    subject: Tagged | None
    object: Tagged | None
    frame: tuple[str, ...]
    particle: str
    complement: str


def uses(words: Sequence[Tagged]) -> Iterator[Use]:
    chunks = list(chunk(words))
    for at, verb in enumerate(chunks):
        if verb.kind != "VP" or not verb.head.lemma.isalpha():
            continue
        after = chunks[at + 1 : at + 10]
        particle = next((c.head.form for c in after[:2] if c.kind == "RP"), "")
        after = [c for c in after if c.kind != "RP"]
        before = chunks[max(at - 8, 0) : at]
        complement = "clause" if _reports_speech(before, verb) else _complement(after)
        frame = () if complement else _frame(after)
        object_ = after[0].head if frame[:1] == ("NP",) and not verb.is_passive else None
        subject = _subject(before) if verb.is_finite else None
        if verb.head.tag == "VBN" and not (verb.has_auxiliary or complement or object_):
            complement = "participle"
        yield Use(verb.head, verb.is_passive, subject, object_, frame, particle, complement)


def _reports_speech(before: list[Chunk], verb: Chunk) -> bool:
    """As in "'No,' said Ann" and "'No,' she said"."""
    kinds = [chunk.kind for chunk in before[-2:]]
    return verb.is_finite and (kinds[-1:] == ["''"] or kinds == ["''", "NP"])


def _subject(before: list[Chunk]) -> Tagged | None:
    """The noun chunk before the verb, or the one that its prepositional phrases hang from."""
    chunks = [c for c in before if c.kind != "RB"]
    if len(chunks) > 1 and chunks[-1].head.form in RELATIVE:
        chunks = chunks[: -2 if chunks[-2].kind == "," else -1]
    elif chunks and chunks[-1].head.form in NOMINATIVE:
        return chunks[-1].head
    while [c.kind for c in chunks[-3:]] == ["NP", "IN", "NP"] and _is_preposition(chunks[-2]):
        chunks = chunks[:-2]
    return chunks[-1].head if chunks and chunks[-1].kind == "NP" else None


def _complement(after: list[Chunk]) -> str:
    if not after:
        return ""
    first, second = after[0], after[min(1, len(after) - 1)]
    opens_clause = (
        first.is_infinitive
        or first.kind in ("WRB", "``")
        or first.head.tag in ("WP", "WDT")
        or (first.kind == "IN" and first.head.form in ("that", "if", "whether"))
        or (first.kind == "NP" and (second.is_finite or first.head.form in NOMINATIVE))
        or (first.kind in (",", ":") and second.kind == "``")
    )
    if opens_clause:
        return "clause"
    return "predicate" if (second if first.kind == "RB" else first).kind in PREDICATES else ""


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
        elif _is_preposition(here) and [c.kind for c in after[at + 1 : at + 2]] == ["NP"]:
            at += 1
            # "Of" nearly always belongs to the noun before it.
            if not (frame and here.head.form == "of"):
                frame.append(f"PP:{here.head.form}")
        elif here.kind != "RB":
            break
        at += 1
    return tuple(frame)


def _is_preposition(word: Chunk) -> bool:
    return (
        word.kind in ("IN", "TO")
        and word.head.form not in SUBORDINATORS
        and word.head.form.isalpha()
    )
