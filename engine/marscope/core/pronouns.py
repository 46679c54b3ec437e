"""The pronouns that marscope resolves: third person personal, possessive and reflexive."""

from enum import IntEnum, StrEnum


class Number(StrEnum):
    SINGULAR = "singular"
    PLURAL = "plural"


class Gender(StrEnum):
    MASCULINE = "masculine"
    FEMININE = "feminine"
    NEUTER = "neuter"


class Family(IntEnum):
    HE = 0
    SHE = 1
    IT = 2
    THEY = 3
    ZE = 4


# The parser has never seen these, so each has a pronoun of the same case to stand in for it.
NEOPRONOUNS = {
    form: stand_in
    for forms, stand_in in (
        ("ze xe", "she"),
        ("zir hir", "her"),
        ("xem", "him"),
        ("xyr", "his"),
        ("zirs hirs xyrs", "hers"),
        ("zirself hirself xemself", "herself"),
    )
    for form in forms.split()
}
FAMILIES = {
    Family.HE: ("he him his himself", Number.SINGULAR, Gender.MASCULINE),
    Family.SHE: ("she her hers herself", Number.SINGULAR, Gender.FEMININE),
    Family.IT: ("it its itself", Number.SINGULAR, Gender.NEUTER),
    Family.THEY: ("they them their theirs themselves", Number.PLURAL, None),
    Family.ZE: (" ".join(NEOPRONOUNS), Number.SINGULAR, None),
}
FAMILY_OF = {form: family for family, (forms, *_) in FAMILIES.items() for form in forms.split()}
PRONOUNS = {form: FAMILIES[family][1:] for form, family in FAMILY_OF.items()}
