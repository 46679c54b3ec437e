"""Share the characters of a multiword token, such as French "du", among its words."""

from collections import deque
from collections.abc import Sequence


def lengths_in(token: str, words: Sequence[str]) -> list[int]:
    """How many characters each word gets: its own where it has them, and at least one.

    Portuguese "à" has too few for "a" and "a". The first words then get none, since a mention is
    more likely to need an article or a pronoun than the preposition before it.
    """
    without = max(len(words) - len(token), 0)
    waiting = deque(words[without:])
    first, last = [0] * without, []
    while len(waiting) > 1:
        most = len(token) - len(waiting) + 1
        if token[: min(len(waiting[0]), most)].lower() == waiting[0].lower():
            first.append(len(waiting.popleft()))
            token = token[first[-1] :]
        else:
            word = waiting.pop()
            endings = (n for n in range(min(len(word), most), 0, -1) if token[-n:] == word[-n:])
            last.append(next(endings, 1))
            token = token[: -last[-1]]
    return [*first, len(token), *reversed(last)]
