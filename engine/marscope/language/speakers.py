"""Who speaks each word, and to whom: from the file if it says, and else from quotation marks and
verbs of saying."""

from bisect import bisect_right
from collections import defaultdict
from dataclasses import dataclass
from itertools import groupby

from marscope.core.document import Voice
from marscope.language.arguments import subject_of
from marscope.language.discourse import Discourse
from marscope.language.lexicon import verb_senses
from marscope.language.tree import Word

NARRATOR = "the narrator"
# Besides WordNet's verbs of communication.
SAYING = frozenset("add begin continue cry exclaim go laugh return think whisper".split())
# Quotation marks.
OPENING, CLOSING, EITHER = ("“", "``"), ("”", "''"), '"'


@dataclass(eq=False)
class Turn:
    """A stretch of words in one voice. `said_by` is the subject of the verb that reports it.
    `is_guess` marks a speaker who is known only from the taking of turns."""

    words: list[Word]
    is_quoted: bool
    speaker: str
    addressee: str
    said_by: Word | None = None
    is_guess: bool = False


def quoted_words(text: Discourse) -> list[bool]:
    """Whether each word is inside quotation marks. A quotation ends with its paragraph."""
    found, inside = [], False
    paragraph_starts = {block.span.start for block in text.prose.blocks}
    for word in text.words:
        if word.span.start in paragraph_starts or word.form in CLOSING:
            inside = False
        if word.form in OPENING:
            inside = True
        elif word.form == EITHER:
            inside = not inside
        found.append(inside)
    return found


def turn_of_each_word(text: Discourse) -> list[Turn]:
    quoted, voices = text.derived(quoted_words), _voice_of_each_word(text)
    # In a novel, the file's names are those of the quotations. In a transcript they are not.
    named = [quoted[word.index] for word in text.words if voices[word.index].speaker]
    names_are_of_quotations = 2 * sum(named) > len(named)

    turns = []
    for (is_quoted, voice), words in groupby(
        text.words, lambda word: (quoted[word.index], voices[word.index])
    ):
        speaker, addressee = voice if is_quoted == names_are_of_quotations else Voice()
        turns.append(Turn(list(words), is_quoted, speaker, addressee))
    _attribute_quotations(text, turns)
    _guess_addressees([turn for turn in turns if turn.is_quoted])
    _guess_addressees([turn for turn in turns if not turn.is_quoted])
    return [turn for turn in turns for _ in turn.words]


def _voice_of_each_word(text: Discourse) -> list[Voice]:
    if not text.prose.voices:
        return [Voice()] * len(text.words)
    starts = [sentence[0].start for sentence in text.prose.sentences]
    return [text.prose.voices[bisect_right(starts, word.span.start) - 1] for word in text.words]


def _attribute_quotations(text: Discourse, turns: list[Turn]) -> None:
    """Give a speaker to each turn that has none."""
    sayers = _sayers(text)
    frame = NARRATOR
    # The speakers of the paragraphs with quotations, each with its paragraph.
    earlier: list[tuple[int, str]] = []
    for turn in turns:
        if not turn.is_quoted:
            turn.speaker = frame = turn.speaker or NARRATOR
            continue
        paragraph = text.paragraph_of(turn.words[0])
        turn.said_by = _nearest(sayers[paragraph], turn)
        goes_on = bool(earlier) and earlier[-1][0] == paragraph
        if not turn.speaker:
            if turn.said_by:
                turn.speaker = frame if turn.said_by.lower == "i" else turn.said_by.lemma
            elif goes_on:
                turn.speaker, turn.is_guess = earlier[-1][1], True
            elif len(earlier) > 1 and paragraph - earlier[-2][0] <= 3:
                turn.speaker, turn.is_guess = earlier[-2][1], True  # Two speakers take turns.
            else:
                turn.speaker, turn.is_guess = f"whoever speaks at {turn.words[0].index}", True
        if not goes_on:
            earlier.append((paragraph, turn.speaker))


def _sayers(text: Discourse) -> dict[int, list[Word]]:
    """By paragraph, the subjects of verbs of saying that stand outside quotation marks."""
    quoted = text.derived(quoted_words)
    found = defaultdict(list)
    if any(quoted):
        for word in text.words:
            if word.pos == "VERB" and not quoted[word.index] and _is_saying(word):
                # After the verb, as in "said Ann", the parser may take it for an object.
                subject = subject_of(word) or word.child("dobj", "npadvmod")
                if subject and not quoted[subject.index]:
                    found[text.paragraph_of(word)].append(subject)
    return found


def _is_saying(verb: Word) -> bool:
    senses = verb_senses(verb.lemma)
    return verb.lemma in SAYING or bool(senses and senses.beginner == "communication")


def _nearest(sayers: list[Word], turn: Turn) -> Word | None:
    start, end = turn.words[0].index, turn.words[-1].index
    after = bisect_right(sayers, start, key=lambda word: word.index)
    beside = sayers[max(after - 1, 0) : after + 1]
    return min(beside, key=lambda word: max(start - word.index, word.index - end), default=None)


def _guess_addressees(turns: list[Turn]) -> None:
    """Where the file does not say, each speaks to whoever spoke last before, or else next."""
    speakers = [speaker for speaker, _ in groupby(turn.speaker for turn in turns)]
    for place, (speaker, own) in enumerate(groupby(turns, lambda turn: turn.speaker)):
        others = speakers[max(place - 1, 0) : place] + speakers[place + 1 : place + 2]
        for turn in own:
            turn.addressee = turn.addressee or (others[0] if others else f"{speaker}'s audience")
