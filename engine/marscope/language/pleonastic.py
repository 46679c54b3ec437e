"""Constructions in which "it" stands for no noun phrase."""

from marscope.language.tree import Word

RAISING = frozenset("seem appear happen turn follow matter occur".split())
REPORTING = frozenset(
    """argue assume believe claim decide estimate expect hope know note recommend report say show
    suggest think understand agree announce find reveal""".split()
)
WEATHER = frozenset("rain snow hail drizzle thunder".split())
TIMES = frozenset("time o'clock noon midnight late early dawn dusk morning evening night".split())
EVALUATING = frozenset("make find consider think deem".split())
# These say something of their subject even with a clause after them: "it is ready to use".
PERSONAL = frozenset("ready able unable due about free willing worth valid supposed".split())
CLAUSES = ("ccomp", "xcomp", "csubj")


def construction_of(it: Word) -> str | None:
    """The name of the construction that seems to make this "it" non-nominal, if there is one."""
    if it.form == "IT" and it.dep in ("compound", "nmod"):
        return "abbreviation"
    verb = it.head
    if it.dep in ("nsubj", "dobj") and _is_extraposed_object(it):
        return "extraposed object"
    if it.dep == "nsubjpass" and verb.lemma in REPORTING and verb.child("ccomp"):
        return "impersonal"
    if it.dep != "nsubj":
        return None
    if verb.lemma in WEATHER:
        return "weather or time"
    if verb.lemma in RAISING and _has_finite_clause(verb):
        return "impersonal"
    if verb.lemma == "take" and verb.child("dobj") and _has_infinitive(verb):
        return "extraposed subject"
    return _copular_use(verb) if verb.lemma in ("be", "become") else None


def _copular_use(verb: Word) -> str | None:
    complement = verb.child("acomp", "attr")
    if complement is None:
        return None
    if complement.child("det") or complement.lower in PERSONAL or has_degree(complement):
        return None
    if complement.lower in TIMES:
        return "weather or time"
    if _has_clause_after(verb) or (complement.pos == "ADJ" and _has_clause_after(complement)):
        return "extraposed subject"
    named = complement.pos == "PROPN" or complement.tag == "PRP"
    return "cleft" if named and complement.child("relcl") else None


def has_degree(adjective: Word) -> bool:
    """In "it is too big to fit" the clause belongs to the degree word."""
    return any(child.lower in ("too", "enough", "so") for child in adjective.children)


def _is_extraposed_object(it: Word) -> bool:
    small_clause = it.head if it.dep == "nsubj" else it.head.child("oprd", "ccomp", "acomp")
    if small_clause is None or small_clause.pos != "ADJ":
        return False
    return small_clause.head.lemma in EVALUATING and (
        _has_clause_after(small_clause) or _has_infinitive(small_clause)
    )


def _has_clause_after(word: Word) -> bool:
    return any(
        child.index > word.index and (child.dep in CLAUSES or _is_for_to(child))
        for child in word.children
    )


def _is_for_to(clause: Word) -> bool:
    mark = clause.child("mark")
    return clause.dep == "advcl" and mark is not None and mark.lower == "for"


def _has_finite_clause(verb: Word) -> bool:
    return any(
        child.dep == "ccomp" or ((mark := child.child("mark")) and mark.lower in ("like", "as"))
        for child in verb.children
        if child.index > verb.index
    )


def _has_infinitive(word: Word) -> bool:
    return any(child.tag == "VB" and child.index > word.index for child in word.children)
