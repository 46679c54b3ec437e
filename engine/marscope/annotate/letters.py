"""The letters by which the screen calls chains. Digits are left to the rows."""

# Those that Unicode has as superscripts, without the "l" that looks like a 1.
SMALL = "abcdefghijkmnoprstuvwxyz"
CAPITALS = "ABDEGHIJKLMNOPRTUVW"
# Those that are not easily taken for Latin letters.
GREEK = "αβδεζθλμξπσφψω"


def lasting_letter(number: int) -> str:
    """Of a chain in gold: "a" to "z", and then "Aa", "Ab" and so on. Only the last letter is small,
    so it needs no Enter when it is typed."""
    return _spelled(number, CAPITALS, SMALL)


def passing_letter(number: int) -> str:
    """Of a chain that is only proposed, and that the next switch may break up."""
    return _spelled(number, GREEK, GREEK)


def _spelled(number: int, leading: str, final: str) -> str:
    rest, place = divmod(number - 1, len(final))
    letters = final[place]
    while rest:
        rest, place = divmod(rest - 1, len(leading))
        letters = leading[place] + letters
    return letters
