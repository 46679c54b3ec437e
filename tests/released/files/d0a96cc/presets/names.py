from marscope import Finding, indicator


@indicator("NAME", "is a name", no=0, yes=1)
def is_a_name(pronoun, candidate, text):
    """A text tends to be about those whom it names."""
    if candidate.head.pos == "PROPN":
        return Finding("yes", f"“{candidate.head.form}” is a name")
    return None
