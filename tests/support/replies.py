"""Gold, written as a language model would give it back."""

from collections import defaultdict

FORMS = ("brackets", "tags")


def spans_of(entities):
    return {mention.spans for entity in entities for mention in entity.mentions}


def written(document, form, lot=None, damage=0):
    """The reply, and how many mentions it has. That share of the words is dropped or changed, and
    a mention goes with its last word."""
    words = [(span, document.prose.quote(span)) for span in document.prose.words]
    kept = []
    for span, word in words:
        chance = lot.random() if lot else 1
        if chance >= damage / 2:
            kept.append((span, lot.choice(words)[1] if chance < damage else word))

    opening, closing = defaultdict(list), defaultdict(list)
    mentions = []
    for number, entity in enumerate(document.annotation.entities):
        for mention in entity.mentions:
            start, end = mention.spans[0]
            if inside := [n for n, (span, _) in enumerate(kept) if start <= span.start < end]:
                mentions.append((inside[0], inside[-1], number))
    for first, last, number in sorted(mentions, key=lambda mention: (mention[0], -mention[1])):
        opening[first].append((number, last))
        closing[last].insert(0, (number, first))

    pieces = []
    for here, (span, word) in enumerate(kept):
        if form == "tags":
            tags = [f"e{number}]" for number, first in closing[here] if first != here]
            tags += [f"[e{number}" + "]" * (last == here) for number, last in opening[here]]
            pieces.append(f" {word}|{','.join(tags)}" if tags else f" {word}")
        else:
            space = "" if here and kept[here - 1][0].end == span.start else " "
            ends = "".join(f"](#{number})" for number, _ in closing[here])
            pieces.append(space + "[" * len(opening[here]) + word + ends)
    return "".join(pieces), len(mentions)
