"""The number and gender of a noun phrase. None means that it agrees with anything."""

from functools import cache

from marscope.core.folders import DATA
from marscope.core.pronouns import PRONOUNS, Gender, Number
from marscope.language.tree import Word

EITHER_NUMBER = frozenset(
    """administration agency army assembly association audience authority band bank board cabinet
    cast choir class club coalition commission committee community company congress corporation
    council couple court crew crowd department enemy faculty family firm gang generation government
    group herd jury majority management ministry minority navy opposition orchestra organisation
    organization pair panel parliament party police population public school senate squad staff
    team tribe union university
    data headquarters means media offspring series species aircraft deer fish sheep
    all any anybody anyone each everybody everyone half lot more most nobody none rest some somebody
    someone""".split()
)
PLURALS = frozenset("these those both few many several others people".split())
THINGS = frozenset("this that something anything nothing everything".split())
TITLES = {
    **dict.fromkeys("mr sir lord king prince".split(), Gender.MASCULINE),
    **dict.fromkeys("mrs ms miss madam dame lady queen princess".split(), Gender.FEMININE),
}


def number_of(head: Word) -> Number | None:
    if head.lower in PRONOUNS:
        return PRONOUNS[head.lower][0]
    if head.lower in EITHER_NUMBER:
        return None
    if head.tag == "CD":
        year = len(head.form) == 4 and head.form.isdecimal()
        return Number.SINGULAR if year or head.lower in ("one", "1") else Number.PLURAL
    plural = head.tag in ("NNS", "NNPS") or head.lower in PLURALS
    return Number.PLURAL if plural else Number.SINGULAR


def gender_of(head: Word) -> Gender | None:
    """A pronoun's own gender, or that of the title or first name with which a name begins."""
    if head.lower in PRONOUNS:
        return PRONOUNS[head.lower][1]
    if head.lower in THINGS:
        return Gender.NEUTER
    return next(iter(_name_genders(head)), None)


def is_personal_name(head: Word) -> bool:
    return bool(_name_genders(head))


def _name_genders(head: Word) -> list[Gender | None]:
    if head.pos != "PROPN" or head.child("det"):
        return []
    name = [word.lower.rstrip(".") for word in name_of(head)]
    titles = [TITLES[part] for part in name[:-1] if part in TITLES]
    # The last word of a longer name is a surname, however much it looks like a first name.
    return [*titles, *(first_names()[part] for part in name[:-1] or name if part in first_names())]


def name_of(head: Word) -> list[Word]:
    """The words of a name, which spaCy heads at the last."""
    parts = [head]
    for part in parts:
        parts += [c for c in part.children if c.dep == "compound" and c.pos == "PROPN"]
    return sorted(parts, key=lambda word: word.index)


@cache
def first_names() -> dict[str, Gender | None]:
    genders = {"m": Gender.MASCULINE, "f": Gender.FEMININE}
    lines = (DATA / "first-names.tsv").read_text("utf-8").splitlines()
    return {name: genders.get(gender) for name, gender in map(str.split, lines)}
