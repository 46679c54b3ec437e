"""The small language of slices: `form:it cause:outscored dist:>1 doc:whow unreviewed`.

All terms must hold. Commas offer alternatives, a leading minus denies a term, and any other word,
or words in quotes, must be in the mention's sentence.
"""

import operator
import re
from collections.abc import Callable, Sequence
from difflib import get_close_matches
from itertools import chain

import numpy as np

from marscope.core.arrays import Bools
from marscope.core.document import Document
from marscope.core.errors import MarscopeError
from marscope.evaluation.case import Case, cases, pronoun_cases
from marscope.evaluation.run import Run
from marscope.scoring.declaring import Phenomenon
from marscope.studies.diagnosis.facts import (
    ATTRIBUTES,
    FLAGS,
    OF_DOCUMENTS,
    Attribute,
    phenomena_of,
    sentence,
    values_of,
)
from marscope.studies.diagnosis.phenomena import PHENOMENA

TERM = re.compile(
    r"""
    (?P<denied> - (?=\S) )?
    (?: (?P<attribute> [^\s:"]+ ) : )?
    (?: " (?P<quoted> [^"]* ) " | (?P<word> \S* ) )
    """,
    re.VERBOSE,
)
LIMIT = re.compile(r"(?P<comparison>[<>]=?|=?)(?P<number>\d+(?:\.\d+)?)")
COMPARISONS = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "=": operator.eq,
    "": operator.eq,
}

Test = Callable[[Case], bool]


class QueryError(MarscopeError):
    def __init__(self, term: re.Match[str], problem: str) -> None:
        super().__init__(f"query, column {term.start() + 1}, “{term[0]}”: {problem}")


class Query:
    def __init__(self, text: str, own: Sequence[Phenomenon] = ()) -> None:
        """`own` are the user's phenomena."""
        self.text = text.strip()
        straight_quotes = re.sub("[“”]", '"', text)
        terms = [term for term in TERM.finditer(straight_quotes) if term[0]]
        self._tests = [(_test(term, own), bool(term["denied"])) for term in terms]
        self._document_terms = [term for term in terms if _attribute(term) in OF_DOCUMENTS]
        self.selects_pronouns = len(terms) > len(self._document_terms)

    def narrowed(self, run: Run) -> Run:
        """Chains are scored by whole documents, so only the terms about documents apply to them."""
        narrowed = run.with_chains_of(self.has_document)
        if run.chain_truths and not narrowed.chain_truths:
            raise MarscopeError(
                f"no document with whole chains matches “{self.text}”; loosen --where"
            )
        return narrowed

    def has_document(self, document: Document) -> bool:
        for term in self._document_terms:
            value = OF_DOCUMENTS[_attribute(term)](document)
            matches = _is_one_of(value, _alternatives(term), whole=term["quoted"] is not None)
            if matches == bool(term["denied"]):
                return False
        return True

    def holds(self, case: Case) -> bool:
        return all(test(case) != is_denied for test, is_denied in self._tests)

    def select(self, run: Run) -> Bools:
        """Of the third-person pronouns, which SR and RE count."""
        if not self._tests:
            return np.ones(len(run.truths), bool)
        return np.array(list(map(self.holds, run.derived(pronoun_cases))), bool)

    def require(self, run: Run, or_others: bool = False) -> Bools:
        """With `or_others`, the caller goes on to mentions that are no pronouns."""
        selected = self.select(run)
        # Whole chains can be scored in a text that has no English pronoun.
        is_for_chains = bool(run.chain_truths) and (or_others or not self.selects_pronouns)
        if not selected.any() and not is_for_chains:
            raise MarscopeError(f"no pronoun matches “{self.text}”; loosen --where")
        return selected


def term_for(name: str, value: str) -> str:
    """The term that selects just this value of an attribute."""
    attribute = ATTRIBUTES[name]
    if attribute.choices or attribute.is_number or attribute.is_word:
        return f"{name}:{value}"
    return f'{name}:"{value}"'


def last_term(text: str) -> str:
    """The term that is being typed, which is empty after a space."""
    return re.split(r"\s", text)[-1]


def completions(text: str, run: Run) -> list[tuple[str, str]]:
    """What the last term may become, each with what it means."""
    term = last_term(text).lower()
    minus = "-" if term.startswith("-") else ""
    name, colon, values = term.removeprefix("-").partition(":")
    if not colon:
        meanings = {f"{known}:": attribute.about for known, attribute in ATTRIBUTES.items()}
        meanings |= {known: flag.about for known, flag in FLAGS.items()}
        return [(minus + offer, meanings[offer]) for offer in meanings if offer.startswith(name)]
    if name not in ATTRIBUTES:
        return []
    finished, comma, begun = values.rpartition(",")
    if name == "phenomenon":
        known = (*PHENOMENA, *run.corpus.entries[0].phenomena)
        offers = {one.id: one.about for one in known if one.id.startswith(begun)}
    else:
        offers = dict.fromkeys(_values_like(begun, ATTRIBUTES[name], run), "")
    typed = f"{minus}{name}:{finished}{comma}"
    return [(typed + offer, about) for offer, about in offers.items() if " " not in offer]


def _values_like(begun: str, attribute: Attribute, run: Run) -> list[str]:
    if attribute.is_number:
        return []
    if attribute.choices:
        return [choice for choice in attribute.choices if choice.startswith(begun)]
    in_use = run.derived(_values_in_use, attribute.value)
    if attribute.is_word:
        return [value for value in in_use if value.startswith(begun)]
    return [value for value in in_use if begun in value.lower()]


def _values_in_use(run: Run, attribute: Callable[[Case], str | float | list[str]]) -> list[str]:
    documents = range(len(run.corpus.entries))
    values = (values_of(attribute(case)) for n in documents for case in cases(run, n))
    return sorted(set(chain.from_iterable(values)) - {""})


def _test(term: re.Match[str], own: Sequence[Phenomenon]) -> Test:
    is_quoted = term["quoted"] is not None
    value = (term["quoted"] if is_quoted else term["word"]).lower()
    if value.startswith('"'):
        raise QueryError(term, "the quotation mark is not closed")
    if not term["attribute"]:
        return FLAGS[value].holds if value in FLAGS and not is_quoted else _sentence_test(value)

    name = _attribute(term)
    _require_known(term, name, list(ATTRIBUTES), "field")
    attribute = ATTRIBUTES[name]
    alternatives = _alternatives(term)
    if not alternatives:
        raise QueryError(term, f"give a value after the colon: {attribute.about}")
    if name == "phenomenon":
        return _phenomenon_test(term, [*PHENOMENA, *own], alternatives)
    if attribute.is_number:
        return _number_test(term, attribute, alternatives)
    if attribute.choices:
        for alternative in alternatives:
            _require_known(term, alternative, attribute.choices, name)
    whole = is_quoted or attribute.is_word or bool(attribute.choices)
    return _text_test(attribute, alternatives, whole)


def _sentence_test(words: str) -> Test:
    phrase = re.escape(" ".join(words.split()))
    pattern = re.compile(rf"(?<!\w){phrase}(?!\w)", re.IGNORECASE)
    return lambda case: bool(pattern.search(sentence(case)))


def _text_test(attribute: Attribute, alternatives: list[str], whole: bool) -> Test:
    return lambda case: any(
        _is_one_of(value, alternatives, whole) for value in values_of(attribute.value(case))
    )


def _phenomenon_test(term: re.Match[str], known: list[Phenomenon], ids: list[str]) -> Test:
    for id_ in ids:
        _require_known(term, id_, [one.id for one in known], "phenomenon")
    wanted = [one for one in known if one.id in ids]
    return lambda case: bool(phenomena_of(case, wanted))


def _is_one_of(value: str, alternatives: list[str], whole: bool) -> bool:
    if whole:
        return value.lower() in alternatives
    return any(alternative in value.lower() for alternative in alternatives)


def _attribute(term: re.Match[str]) -> str:
    return (term["attribute"] or "").lower()


def _alternatives(term: re.Match[str]) -> list[str]:
    if term["quoted"] is not None:
        return [term["quoted"].lower()]
    return [part for part in term["word"].lower().split(",") if part]


def _number_test(term: re.Match[str], attribute: Attribute, alternatives: list[str]) -> Test:
    limits = []
    for alternative in alternatives:
        limit = LIMIT.fullmatch(alternative)
        if limit is None:
            raise QueryError(term, "give a number, as in 2, >1 or <=3")
        limits.append((COMPARISONS[limit["comparison"]], float(limit["number"])))

    return lambda case: any(compare(attribute.value(case), number) for compare, number in limits)


def _require_known(term: re.Match[str], name: str, known: Sequence[str], kind: str) -> None:
    if name not in known:
        close = get_close_matches(name, known, 1)
        mend = f"did you mean {close[0]}?" if close else f"choose from {', '.join(known)}"
        raise QueryError(term, f"no {kind} is called “{name}”; {mend}")
