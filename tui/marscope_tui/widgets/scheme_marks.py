"""How types, attributes and relations are shown."""

from marscope.annotate.overview import Overview
from marscope.annotate.scheme import relations_from
from marscope.core.document import Mention, Relation

RELATED = "~"


def relation_text(overview: Overview, relation: Relation) -> str:
    return f"{RELATED} {relation.label}: {overview.name(overview.referent(relation.antecedent))}"


def facts_of(overview: Overview, mention: Mention) -> list[str]:
    """Its type, its entity's relations, and its attributes."""
    gold = overview.key.gold
    entity = gold.entity_of(mention)
    facts = [
        gold.description(entity).type if entity else "",
        *(relation_text(overview, relation) for relation in relations_from(gold, mention)),
        *(f"{name}: {value}" for name, value in gold.attributes(mention).items()),
    ]
    return list(filter(None, facts))
