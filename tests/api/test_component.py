import pickle

import pytest
import spacy
from spacy.tokens import Doc, DocBin

import marscope
import marscope.component  # An editable install may be older than the entry point.
from marscope.language.model import find_model
from marscope.pipeline.parsing import loaded_parser

TEXT = "Ann lost her keys. They were in her coat."
CHAINS = {"coref_clusters_1": ["Ann", "her", "her"], "coref_clusters_2": ["her keys", "They"]}


@pytest.fixture(scope="module")
def parser():
    return loaded_parser(find_model())._nlp


@pytest.fixture
def nlp(parser):
    parser.add_pipe("marscope")
    yield parser
    parser.remove_pipe("marscope")


def component(**config):
    return spacy.blank("en").add_pipe("marscope", config=config)


def chains(doc):
    return {name: [span.text for span in group] for name, group in doc.spans.items()}


def antecedents(doc):
    return {token.idx: token._.antecedent.text for token in doc if token._.antecedent}


def test_chains_and_antecedents_are_those_of_resolve_text(nlp):
    doc = nlp(TEXT)
    assert chains(doc) == CHAINS
    assert antecedents(doc) == {9: "Ann", 19: "her keys", 32: "Ann"}
    assert doc[0]._.antecedent is None
    assert [chains(nlp(text)) for text in ("", " \n", "No pronouns.")] == [{}, {}, {}]


def test_results_survive_processes_and_a_docbin(nlp):
    docs = nlp.pipe([TEXT, "", TEXT], n_process=2, batch_size=1)
    stored = DocBin(docs=docs).to_bytes()
    first, empty, last = DocBin().from_bytes(stored).get_docs(spacy.blank("en").vocab)
    assert (chains(first), chains(empty), chains(last)) == (CHAINS, {}, CHAINS)
    assert antecedents(last) == {9: "Ann", 19: "her keys", 32: "Ann"}
    assert (empty._.entities, empty._.resolved_text) == ([], "")
    assert last._.entities == marscope.entities(TEXT)


def test_entities_and_the_rewritten_text_are_those_of_the_functions(nlp):
    texts = [TEXT, "Bob has a dog.\r\n\r\nHe feeds it.", "No pronouns."]
    for text, doc in zip(texts, nlp.pipe(texts), strict=True):
        assert doc._.entities == marscope.entities(text) != []
        assert doc._.resolved_text == marscope.rewrite_text(text)
        assert Doc(doc.vocab).from_bytes(doc.to_bytes())._.entities == doc._.entities
    assert nlp(TEXT)._.resolved_text == "Ann lost Ann's keys. Ann's keys were in Ann's coat."


def test_a_doc_keeps_to_the_options_of_its_own_component(parser, write):
    rules = write(
        "never.py",
        "from marscope import candidate_filter\n\n"
        '@candidate_filter("NEVER", "never")\n'
        "def never(pronoun, candidate, text):\n"
        '    return "never"\n',
    )
    ruled_out = component(rules=[str(rules)])(parser(TEXT))
    usual = component()(parser(TEXT))
    (stored,) = DocBin(docs=[ruled_out], store_user_data=True).get_docs(parser.vocab)
    assert ruled_out._.resolved_text == stored._.resolved_text == TEXT != usual._.resolved_text


def test_a_doc_from_an_unknown_component_says_what_to_do(nlp):
    doc = nlp(TEXT)
    doc.user_data["marscope"] = "made by another program"
    with pytest.raises(marscope.MarscopeError, match="with the config that it had"):
        assert doc._.entities


def constructed(*tokens):
    """Each token is its form, tag, part of speech, relation and head."""
    words, tags, pos, deps, heads = map(list, zip(*tokens, strict=True))
    vocab = spacy.blank("en").vocab
    return Doc(vocab, words, tags=tags, pos=pos, deps=deps, heads=heads, lemmas=words)


@pytest.mark.parametrize(("tag", "expected"), [("NNS", ["sheep", "they"]), ("VB", None)])
def test_the_docs_own_parse_is_used(tag, expected):
    doc = constructed(
        ("sheep", tag, "NOUN" if tag == "NNS" else "VERB", "ROOT", 0),
        ("they", "PRP", "PRON", "nsubj", 2),
        ("graze", "VBP", "VERB", "ROOT", 2),
    )
    assert chains(component()(doc)).get("coref_clusters_1") == expected


def test_white_space_and_bullets_are_no_words_even_as_heads():
    doc = constructed(
        ("\n\n", "_SP", "SPACE", "ROOT", 0),
        ("-", "NN", "NOUN", "dep", 0),
        ("lamps", "NNS", "NOUN", "nsubj", 1),
        ("fall", "VBP", "VERB", "dep", 0),
        ("they", "PRP", "PRON", "nsubj", 5),
        ("break", "VBP", "VERB", "ROOT", 5),
    )
    assert chains(component()(doc)) == {"coref_clusters_1": ["lamps", "they"]}


def test_options_reach_another_process_and_a_second_run_replaces_the_first(parser):
    doc = parser("Ann lost her keys. Bob found the keys.")
    doc.spans["mine"] = [doc[:1]]
    pickle.loads(pickle.dumps(component(mentions="all", preset="plus")))(doc)
    assert chains(doc)["coref_clusters_2"] == ["her keys", "the keys"]
    assert doc[8]._.antecedent.text == "her keys"
    assert chains(component()(doc)) == {"mine": ["Ann"], "coref_clusters_1": ["Ann", "her"]}


def test_antecedents_survive_merging_tokens(nlp):
    doc = nlp(TEXT)
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[2:4])
    assert doc[4]._.antecedent.text == "her keys"


def test_a_wrong_pipeline_or_option_is_named():
    with pytest.raises(marscope.MarscopeError, match="needs tags, lemmas and a parse"):
        component()(spacy.blank("en")(TEXT))
    with pytest.raises(marscope.MarscopeError, match="resolves English"):
        spacy.blank("xx").add_pipe("marscope")
    with pytest.raises(marscope.MarscopeError, match="no preset"):
        component(preset="best")
