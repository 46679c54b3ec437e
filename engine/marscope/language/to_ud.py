"""Turn the parser's trees into Universal Dependencies, for a new CoNLL-U file.

The parser makes heads of prepositions and copulas, and hangs each conjunct from the one before.
UD heads a phrase by its content word, and hangs every conjunct from the first.
"""

from bisect import bisect_right
from dataclasses import dataclass, field

from marscope.core.document import Prose, Spans, TreeWord
from marscope.language.tree import Token

UPOS = frozenset(
    "ADJ ADP ADV AUX CCONJ DET INTJ NOUN NUM PART PRON PROPN PUNCT SCONJ SYM VERB X".split()
)
NOMINAL = frozenset({"NOUN", "PROPN", "PRON", "NUM", "DET", "SYM"})
VERBAL = frozenset({"VERB", "AUX"})
# The labels that the two schemes share.
SHARED = frozenset(
    "acl advcl advmod amod appos aux case cc ccomp compound conj cop csubj dep det expl mark nmod "
    "nsubj nummod obl parataxis punct root xcomp".split()
)
RENAMED = {
    "acomp": "xcomp",
    "agent": "obl:agent",
    "attr": "xcomp",
    "auxpass": "aux:pass",
    "csubjpass": "csubj:pass",
    "dative": "iobj",
    "dobj": "obj",
    "intj": "discourse",
    "neg": "advmod",
    "nsubjpass": "nsubj:pass",
    "oprd": "xcomp",
    "poss": "nmod:poss",
    "preconj": "cc:preconj",
    "predet": "det:predet",
    "prt": "compound:prt",
    "quantmod": "advmod",
    "relcl": "acl:relcl",
}
# UD names these by what they modify: a noun, or anything else.
MODIFIERS = frozenset({"prep", "pobj", "pcomp", "npadvmod"})


@dataclass(eq=False)
class SpacyNode:
    position: int
    lemma: str
    upos: str
    xpos: str
    dep: str
    head: "SpacyNode | None" = None
    children: list["SpacyNode"] = field(default_factory=list)

    def attach(self, head: "SpacyNode | None", dep: str) -> None:
        if self.head:
            self.head.children.remove(self)
        if head:
            head.children.append(self)
        self.head = head
        self.dep = dep

    def child(self, *deps: str) -> "SpacyNode | None":
        return next((child for child in self.children if child.dep in deps), None)


def universal_tree(prose: Prose, tokens: list[Token], sentence: Spans) -> tuple[TreeWord, ...]:
    """One tree over the words of the sentence, each of which is a token or a piece of one."""
    nodes = _parsed(prose, tokens, sentence)
    _join_roots(nodes)
    for node in nodes:
        _attach_conjunction(node)
    for node in nodes:
        _attach_conjunct(node)
    # From the right, so that the inner one of "out of the box" comes first.
    for node in reversed(nodes):
        _demote_preposition(node)
    for node in nodes:
        _demote_copula(node)
    return tuple(map(_tree_word, nodes))


def _parsed(prose: Prose, tokens: list[Token], sentence: Spans) -> list[SpacyNode]:
    """The parser's own tree. The first piece of a token that was cut stands for the token."""
    nodes = []
    node_of_token: dict[int, SpacyNode] = {}
    for position, word in enumerate(sentence, 1):
        number = bisect_right(tokens, word.start, key=lambda token: token.start) - 1
        token = tokens[number]
        is_whole = word == (token.start, token.end)
        lemma = " ".join(token.lemma.split()) if is_whole else ""
        upos = token.pos if token.pos in UPOS else "X"
        node = SpacyNode(position, lemma or prose.quote(word), upos, token.tag or "_", token.dep)
        nodes.append(node)
        if number in node_of_token:
            node.attach(node_of_token[number], "dep")
        else:
            node_of_token[number] = node

    for number, node in node_of_token.items():
        head = tokens[number].head
        if head != number and head in node_of_token:
            node.attach(node_of_token[head], node.dep)
    return nodes


def _join_roots(nodes: list[SpacyNode]) -> None:
    """Sentences that were joined have a root each, and UD allows only one."""
    roots = [node for node in nodes if node.head is None]
    main = next((root for root in roots if root.upos != "PUNCT"), roots[0])
    main.dep = "root"
    for root in roots:
        if root is not main:
            root.attach(main, "punct" if root.upos == "PUNCT" else "parataxis")


def _attach_conjunction(node: SpacyNode) -> None:
    """A word such as "and" belongs to the conjunct after it."""
    if node.dep == "cc" and node.head:
        for sibling in node.head.children:
            if sibling.dep == "conj" and sibling.position > node.position:
                node.attach(sibling, "cc")
                return


def _attach_conjunct(node: SpacyNode) -> None:
    while node.dep == "conj" and node.head and node.head.dep == "conj":
        node.attach(node.head.head, "conj")


def _demote_preposition(node: SpacyNode) -> None:
    complement = node.child("pobj", "pcomp")
    if complement is None:
        return
    is_clause = complement.dep == "pcomp" and complement.upos in VERBAL
    _swap(node, complement, "mark" if is_clause else "case")
    if is_clause and complement.dep == "prep":
        complement.dep = "acl" if _modifies_noun(complement) else "advcl"
    elif complement.dep == "dative":
        complement.dep = "obl"


def _demote_copula(node: SpacyNode) -> None:
    predicate = node.child("attr", "acomp")
    if node.lemma != "be" or predicate is None:
        return
    if node.child("expl"):
        # In "there is a hole", the verb stays the head.
        predicate.dep = "nsubj"
    else:
        node.upos = "AUX"
        _swap(node, predicate, "cop")


def _swap(function_word: SpacyNode, content_word: SpacyNode, dep: str) -> None:
    """The content word takes the place and the dependents of the function word above it."""
    content_word.attach(function_word.head, function_word.dep)
    for child in list(function_word.children):
        child.attach(content_word, child.dep)
    function_word.attach(content_word, dep)


def _modifies_noun(node: SpacyNode) -> bool:
    return node.head is not None and node.head.upos in NOMINAL


def _tree_word(node: SpacyNode) -> TreeWord:
    if node.dep in MODIFIERS:
        deprel = "nmod" if _modifies_noun(node) else "obl"
    elif node.dep in SHARED:
        deprel = node.dep
    else:
        deprel = RENAMED.get(node.dep, "dep")
    head = node.head.position if node.head else 0
    return TreeWord(node.lemma, node.upos, node.xpos, "_", head, deprel)
