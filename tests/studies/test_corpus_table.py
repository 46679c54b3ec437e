from marscope.core.document import Scope
from marscope.core.table import to_csv, to_latex
from marscope.studies.corpus_table import corpus_table
from support.files import CONLL
from support.reviews import begin, do


def test_the_table_counts_gold_as_it_stands(write):
    session = begin(write("a.txt", "Susan met Robert. She sang to her dog. They left."))
    do(session, "link", "She", "Susan")
    do(session, "link", "her", "Susan")
    do(session, "link", "They", "Susan", "Robert")
    do(session, "describe", "Susan", type="R&D")
    do(session, "relate", "Robert", "Susan", type="friend of")
    do(session, "sign off", scope=Scope.PRONOUNS)
    table = corpus_table([session.entry, begin(write("b.conll", CONLL)).entry])
    assert table.to_json()["rows"] == [
        ["documents", 2, None],
        ["complete documents", 1, 50],
        ["sentences", 5, None],
        ["words", 21, None],
        ["mentions", 9, None],
        ["entities", 5, None],
        ["singletons", 2, 40],
        ["chains", 3, 60],
        ["mean chain length", 2.33, None],
        ["median chain length", 2, None],
        ["longest chain", 3, None],
        ["chains of 2 mentions", 2, 66.67],
        ["chains of 3 to 5 mentions", 1, 33.33],
        ["chains of 6 to 10 mentions", 0, 0],
        ["chains of 11 to 20 mentions", 0, 0],
        ["chains of over 20 mentions", 0, 0],
        ["split antecedents", 1, None],
        ["relations", 1, None],
        ["entities of type R&D", 1, 20],
        ["entities without a type", 4, 80],
    ]
    assert "corpus,singletons,value,2\n" in to_csv([table])
    assert r"entities of type R\&D & 1 & 20.0 \\" in to_latex([table])


def test_a_corpus_without_gold_has_no_lengths(write):
    table = corpus_table([begin(write("a.txt", "It rains.")).entry])
    values = {name: value for name, value, _ in table.rows}
    assert (values["words"], values["entities"], values["mean chain length"]) == (3, 0, None)
