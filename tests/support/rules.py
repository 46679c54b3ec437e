"""Rules that the package does not hold."""

from marscope.scoring.declaring import indicator
from marscope.scoring.indicators import Finding


def favouring(noun):
    """All of these have one id and one name, and differ only in what they do."""

    @indicator("MINE", "my noun", no=0, yes=9)
    def my_noun(pronoun, candidate, text):
        return Finding("yes", f"it is “{noun}”") if candidate.noun == noun else None

    return my_noun


TABLE_RULE = """from marscope import Finding, indicator


@indicator("MINE", "my noun", no=0, yes=9)
def my_noun(pronoun, candidate, text):
    if candidate.noun == "table":
        return Finding("yes", "it is a table")
"""
