# ruff: noqa: RET503 (written as the manual writes a rule)
from marscope import Finding, candidate_filter, indicator


@indicator("NAME", "is a name", no=0, yes=1)
def is_a_name(pronoun, candidate, text):
    """A text tends to be about those whom it names."""
    if candidate.head.pos == "PROPN":
        return Finding("yes", f"“{candidate.head.form}” is a name")


@candidate_filter("FAR", "too far back")
def too_far_back(pronoun, candidate, text):
    """An antecedent is seldom more than one sentence back."""
    if pronoun.sentence - candidate.sentence > 1:
        return "more than one sentence back"


@indicator("SAME", "same noun", mentions="all", no=0, yes=2)
def same_noun(mention, candidate, text):
    """Mentions with one noun tend to be one entity."""
    if mention.noun == candidate.noun:
        return Finding("yes", "the same noun")
