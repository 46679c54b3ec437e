"""Which sentences a sign-off covers, once the text has changed."""

import hashlib
import re
from collections.abc import Iterable
from dataclasses import replace
from difflib import SequenceMatcher

from marscope.core.document import Span
from marscope.core.edits import Edit
from marscope.store.anchors import UnwrappedText

CHECKSUM_BYTES = 4
# It ends at its final punctuation, or with its paragraph.
SENTENCE = re.compile(r"\S.*?(?:[.!?]['\"’”)]*(?=\s)|[。！？]|(?=\n\s*\n)|\Z)", re.DOTALL)


def signed_sentences(text: UnwrappedText) -> tuple[str, ...]:
    """A checksum for each sentence."""
    return tuple(_sentences(text).values())


def in_changed_text(sign_off: Edit, signed: tuple[str, ...], text: UnwrappedText) -> Edit | None:
    """None if no signed sentence is left. Order counts, so a repetition is not taken as signed."""
    sentences = _sentences(text)
    matcher = SequenceMatcher(None, signed, list(sentences.values()))
    kept = {n for _, at, size in matcher.get_matching_blocks() for n in range(at, at + size)}
    unsigned = tuple(span for number, span in enumerate(sentences) if number not in kept)
    return replace(sign_off, unsigned=unsigned) if kept else None


def in_longer_text(sign_off: Edit, digest: str, text: str) -> Edit | None:
    """A sign-off that was stored without its sentences has only the digest of the whole text. That
    is enough to find it at the beginning of a longer one."""
    beginning = hashlib.sha256()
    for word in re.finditer(r"\s*\S+", text):
        beginning.update(word[0].encode())
        if beginning.hexdigest() == digest:
            return replace(sign_off, unsigned=(Span(word.end(), len(text)),))
    return None


def without_words(sign_off: Edit, lost: Iterable[Span]) -> Edit:
    """Where an edit no longer applies, silence must not pass for a decision."""
    unsigned: list[Span] = []
    for span in sorted([*sign_off.unsigned, *lost]):
        if unsigned and span.start <= unsigned[-1].end:
            unsigned[-1] = Span(unsigned[-1].start, max(span.end, unsigned[-1].end))
        else:
            unsigned.append(span)
    return replace(sign_off, unsigned=tuple(unsigned))


def _sentences(text: UnwrappedText) -> dict[Span, str]:
    """Wrapping makes no difference to them."""
    sentences = {}
    for found in SENTENCE.finditer(text.source):
        words = " ".join(found[0].split())
        checksum = hashlib.blake2b(words.encode(), digest_size=CHECKSUM_BYTES).hexdigest()
        sentences[Span(*found.span())] = checksum
    return sentences
