"""Rebuild the classifier of entity types: python scripts/build_entity_types.py GUM_TRAIN [GUM_DEV]

With a second corpus, it also prints how many of that one's entities get the right type.
"""

import sys
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

import marscope
from marscope.core.document import Form
from marscope.language.discourse import Discourse
from marscope.language.mentions import all_mentions
from marscope.models.entity_type import LEARNER_FILE, TASK, features, likeliest_type
from marscope.models.learners import Logistic, Row
from marscope.models.storage import save_learner
from marscope.pipeline.analysing import Pipeline

# The examples that one entity gives of one word. Its hundredth "she" teaches nothing.
MOST_ALIKE = 2


def typed_entities(corpus: Path) -> Iterator[tuple[Discourse, str, list[int]]]:
    """Each of gold's entities, with the numbers of the mentions that have the heads of its own."""
    pipeline = Pipeline()
    for document in marscope.read(corpus):
        text = pipeline.discourse(document)
        entity_at = {
            (head, mention.form is Form.COORDINATION): entity
            for entity in document.annotation.entities
            for mention in entity.mentions
            for head in mention.heads
        }
        found = defaultdict(list)
        for number, phrase in enumerate(text.derived(all_mentions)):
            entity = entity_at.get((phrase.head.span, phrase.form is Form.COORDINATION))
            if entity and entity.type:
                found[entity].append(number)
        yield from ((text, entity.type, numbers) for entity, numbers in found.items())


def examples(corpus: Path) -> Iterator[tuple[Row, str]]:
    for text, type_, numbers in typed_entities(corpus):
        seen: Counter[str] = Counter()
        for row in (text.derived(features)[number] for number in numbers):
            seen[row[0]] += 1
            if seen[row[0]] <= MOST_ALIKE:
                yield row, type_


def main(train: Path, dev: Path | None = None) -> None:
    rows, labels = zip(*examples(train), strict=True)
    save_learner(LEARNER_FILE, TASK, Logistic.fit(rows, labels, strength=1))
    verdicts = defaultdict(list)
    for text, type_, numbers in typed_entities(dev) if dev else ():
        for group in (type_, "all"):
            verdicts[group].append(likeliest_type(numbers, text) == type_)
    for group, right in sorted(verdicts.items()):
        print(f"{group:14}{len(right):6} entities, {sum(right) / len(right):.0%} right")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
