"""The pronouns that marscope resolves: third person personal, possessive and reflexive."""

from enum import StrEnum


class Number(StrEnum):
    SINGULAR = "singular"
    PLURAL = "plural"


class Gender(StrEnum):
    MASCULINE = "masculine"
    FEMININE = "feminine"
    NEUTER = "neuter"


PRONOUNS: dict[str, tuple[Number, Gender | None]] = {
    form: (number, gender)
    for forms, number, gender in (
        ("he him his himself", Number.SINGULAR, Gender.MASCULINE),
        ("she her hers herself", Number.SINGULAR, Gender.FEMININE),
        ("it its itself", Number.SINGULAR, Gender.NEUTER),
        ("they them their theirs themselves", Number.PLURAL, None),
    )
    for form in forms.split()
}
