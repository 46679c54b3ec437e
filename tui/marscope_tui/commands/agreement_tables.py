"""The tables of `marscope agree`. Each is made from the result that it prints as JSON."""

from marscope.agreement.summary import Json
from marscope.core.table import Cell, Table
from marscope_tui.wording import counted, shorten

WORDS_FROM_0 = "Words are counted from 0."
WIDEST_MENTION = 30


def all_tables(result: Json) -> list[Table]:
    tables = [disagreements(result), questions(result), figures(result)]
    return [table for table in tables if table.rows]


def disagreements(result: Json) -> Table:
    names = result["annotators"]
    columns = ["document", "word", "mention" if "chains" in result else "pronoun", *names]
    rows = [
        [row["doc"], row["pronoun"], row["pronoun_text"], *(said or None for said in row["said"])]
        for row in result["disagreements"]
    ]
    align = "<><" + "<" * len(names)
    return Table(
        "disagreements", "Disagreements", WORDS_FROM_0, columns, rows, align=align, is_list=True
    )


def questions(result: Json) -> Table:
    rows = []
    for question in result["questions"]:
        mentions = [
            f"{shorten(text, WIDEST_MENTION)} (word {word})"
            for text, word in zip(question["texts"], question["words"], strict=True)
        ]
        rows.append([question["doc"], " and ".join(mentions), question["disagreements"]])
    columns = ["document", "nobody has said if these are one entity", "at stake"]
    return Table(
        "questions", "Open questions", WORDS_FROM_0, columns, rows, align="<<>", is_list=True
    )


def figures(result: Json) -> Table:
    return _on_chains(result) if "chains" in result else _on_pronouns(result)


def _on_pronouns(result: Json) -> Table:
    rows: list[list[Cell]] = []
    for name in ("class", "antecedent"):
        overall = result[name]
        if len(result["pairs"]) == 1:
            rows.append([name, overall["pronouns"], *_observed_and_kappa(overall)])
            continue
        for pair in result["pairs"]:
            own = pair[name]
            rows.append([f"{name}, {_names(pair)}", own["pronouns"], *_observed_and_kappa(own)])
        rows.append([f"{name}, mean", "", *_observed_and_kappa(overall)])
    note = " ".join(["Observed agreement is in percent, and kappa is Cohen's.", *left_out(result)])
    columns = ["agreement on", "pronouns", "observed", "kappa"]
    return Table("agreement", "Agreement on pronouns", note, columns, rows)


def _observed_and_kappa(agreement: Json) -> list[Cell]:
    return [agreement["observed"], _coefficient(agreement["kappa"])]


def _on_chains(result: Json) -> Table:
    chains = result["chains"]
    rows: list[list[Cell]] = []
    for pair in chains["pairs"]:
        counts = [pair["mentions"][name] for name in ("in_a", "in_b", "in_both")]
        rows.append([_names(pair), *counts, *_f1_scores(pair)])
    if len(rows) > 1:
        rows.append(["mean", "", "", "", *_f1_scores(chains)])
    note = " ".join([f"{alpha(chains)}.", *left_out(result)])
    columns = ["mentions of", "first", "second", "both", "F1", "exact F1", "CoNLL"]
    return Table("chain-agreement", "Agreement on whole chains", note, columns, rows)


def _f1_scores(agreement: Json) -> list[Cell]:
    return [agreement["mentions"]["F1"], agreement["mentions"]["exact_F1"], agreement["CoNLL"]]


def alpha(chains: Json) -> str:
    value = _coefficient(chains["alpha"]) or "–"
    mentions = counted(chains["units"], "mention")
    return f"Krippendorff's alpha with the MASI distance: {value}, over {mentions}"


def left_out(result: Json) -> list[str]:
    """A sentence on what only one annotator has decided, if there is any such thing."""
    counts = result.get("chains", result)["alone"]
    alone = [
        f"{count} decided by {name} alone"
        for count, name in zip(counts, result["annotators"], strict=True)
        if count
    ]
    return [f"In no figure: {', '.join(alone)}."] if alone else []


def _names(pair: Json) -> str:
    return f"{pair['a']} and {pair['b']}"


def _coefficient(value: float | None) -> str | None:
    return None if value is None else f"{value:z.2f}"
