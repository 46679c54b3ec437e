"""The parser often takes the end of "Acorn Labs, Inc." for a phrase of its own. This gives such a
name the tree that it would have without the comma."""

from marscope.language.tree import Token

SUFFIXES = frozenset("inc ltd llc llp plc corp corporation co gmbh ag limited incorporated".split())
FIRM_NOUNS = ["company", "firm", "corporation", "business"]
WITHOUT_ROLE = ("appos", "conj", "npadvmod", "dep")
# In words, from a name to its dependents.
REACH = 100


def with_whole_firms(tokens: list[Token], text: str) -> list[Token]:
    mended = list(tokens)
    for number, suffix in enumerate(tokens[2:]):
        is_name = tokens[number + 1].tag == "," and tokens[number].pos == suffix.pos == "PROPN"
        if is_name and text[suffix.start : suffix.end].lower().rstrip(".") in SUFFIXES:
            _join(mended, number, number + 2)
    return mended


def _join(tokens: list[Token], name: int, suffix: int) -> None:
    """The suffix becomes the head, and takes over the name's dependents."""
    above_name, above_suffix = _path_to_root(tokens, name), _path_to_root(tokens, suffix)
    in_two_sentences = above_name[-1] != above_suffix[-1]
    heads_longer_name = suffix in above_name[2:]  # "Bank of Leeds, Inc."
    if in_two_sentences or heads_longer_name:
        return

    # Of the two, one has the firm's role in the sentence. If that is the name, it hands it over.
    name_has_role = tokens[suffix].dep in WITHOUT_ROLE or tokens[name].dep == "pobj"
    if name in above_suffix or (name_has_role and suffix not in above_name):
        head = suffix if tokens[name].head == name else tokens[name].head
        tokens[suffix] = tokens[suffix]._replace(head=head, dep=tokens[name].dep)
    for number in range(max(name - REACH, 0), min(name + REACH, len(tokens))):
        if tokens[number].head == name and number != suffix:
            tokens[number] = tokens[number]._replace(head=suffix)
    tokens[name] = tokens[name]._replace(head=suffix, dep="compound")
    comma = name + 1
    if comma not in _path_to_root(tokens, suffix):
        tokens[comma] = tokens[comma]._replace(head=suffix, dep="punct")


def _path_to_root(tokens: list[Token], number: int) -> list[int]:
    path = [number]
    while tokens[path[-1]].head != path[-1]:
        path.append(tokens[path[-1]].head)
    return path
