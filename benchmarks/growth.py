"""Whether time grows in step with the input: python benchmarks/growth.py [WORD ...]

Each case runs at a size and at ten times that size, and the larger may take at most fifteen
times as long. With WORDs, only the cases that have one of them in their names run.
To add a case, write a function that prepares work of a given size, and list it in CASES.
"""

import gc
import json
import math
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import NamedTuple

import marscope
from marscope.core.document import Scope
from marscope.formats import plain
from marscope.language.discourse import Discourse
from marscope.language.model import find_model
from marscope.language.parser import Parser
from marscope.rules.preset_files import load_preset
from marscope.scoring.analysis import analyse

GROWTH = 10
MOST_RATIO = 15
REPEATS = 3
# A ratio says nothing about work that is this quick even at the larger size.
NEGLIGIBLE_SECONDS = 0.02

Work = Callable[[], object]


class Case(NamedTuple):
    """`prepare` takes a size and an empty folder. `size` is the larger of the two."""

    name: str
    size: int
    prepare: Callable[[int, Path], Work]


def reading(name: str, size: int, contents: dict[str, Callable[[int], str]]) -> Case:
    """A case that reads the first of some files."""

    def prepare(size: int, folder: Path) -> Work:
        for file, content in contents.items():
            (folder / file).write_text(content(size), encoding="utf-8")
        return partial(marscope.read, folder / next(iter(contents)))

    return Case(name, size, prepare)


def repeated(file: str, piece: str, size: int, before: str = "Word ", after: str = "") -> Case:
    """A case that reads a file with one piece many times over. It may refuse the file."""

    def prepare(size: int, folder: Path) -> Work:
        (folder / file).write_text(before + piece * size + after, encoding="utf-8")
        return partial(_read_or_refuse, folder / file)

    return Case(f"{file} of {piece!r}", size, prepare)


def parsing(piece: str, size: int) -> Case:
    """A case that parses a sentence with one piece many times over in its middle."""

    def prepare(size: int, folder: Path) -> Work:
        prose = plain.prose_of(f"The lamp {piece * size} fell.")
        # A new parser, because the tokeniser remembers what it has seen.
        return partial(Parser(find_model()).parse, prose, lambda offset: None)

    return Case(f"parsing {piece!r}", size, prepare)


def resolving(piece: str, size: int, scope: Scope = Scope.PRONOUNS) -> Case:
    """A case that applies the rules of `plus` to one sentence with a piece many times over."""

    def prepare(size: int, folder: Path) -> Work:
        prose = plain.prose_of(f"She took {piece * size}and left.")
        tokens = Parser(find_model()).parse(prose, lambda offset: None)
        method = load_preset("plus", scope).method.stages[-1]
        return lambda: analyse(Discourse(prose, tokens), method)

    return Case(f"resolving {scope} in {piece!r}", size, prepare)


def _read_or_refuse(path: Path) -> None:
    with suppress(marscope.MarscopeError):
        marscope.read(path)


def _numbered(line: str, header: str = "") -> Callable[[int], str]:
    """In the line, {n} is its number, and {start} and {end} are the offsets of the nth "Ann "."""

    def content(size: int) -> str:
        lines = (line.format(n=n + 1, start=4 * n, end=4 * n + 3) for n in range(size))
        return header + "".join(lines)

    return content


def _words(size: int) -> str:
    return "Ann " * size


def _fastcoref(size: int) -> str:
    clusters = [[[4 * n, 4 * n + 3] for n in range(size)]]
    return json.dumps({"text": _words(size), "clusters": clusters})


def _doccano(size: int) -> str:
    spans = [{"id": n, "start_offset": 4 * n, "end_offset": 4 * n + 3} for n in range(size)]
    relations = [{"from_id": n, "to_id": n - 1, "type": "coref"} for n in range(1, size)]
    return json.dumps({"text": _words(size), "entities": spans, "relations": relations})


CONLLU_WORD = "1\tAnn" + "\t_" * 7 + "\t"
CONLL_PART = "#begin document (a); part {n}\na 0 0 Ann (1)\n#end document\n"
WEBANNO = "#FORMAT=WebAnno TSV 3.3\n#T_SP=M|label\n#T_RL=Coref|label|BT_M\n"
WEBANNO_ROW = "{n}-1\t{start}-{end}\tAnn\tm\tbridge:aggr\t1-1\n"
BRAT_HEAD = "T{n}\tM {start} {end}\tAnn\nA{n}\tMentionHead T{n}\n"

CASES = [
    *(repeated("a.txt", piece, 15_000) for piece in ("=", '."', " ", "\n", "#\n", "1. a\n")),
    *(repeated("a.html", piece, 50_000) for piece in ("<svg>", "<svg></b>", "<ul><li>", "&")),
    *(repeated("a.html", piece, 15_000) for piece in ("<a ", "</", "<?", "<!--", "<!-- >")),
    *(repeated("a.html", piece, 15_000) for piece in ("<![CDATA[>", "<a b='>", '<a b="')),
    *(repeated("a.md", piece, 15_000) for piece in ("=", "*a ", "[a](", "<a ", "`a``", "&")),
    *(repeated("a.md", piece, 15_000) for piece in ("<svg>", "<!--", "\n<svg>", "~a", "a\n")),
    *(repeated("a.md", piece, 3000) for piece in ("[", "[^")),
    repeated("a.conll", "=", 15_000, before="Ann\t"),
    repeated("a.conll", "(", 15_000, before="#\t", after=" a"),
    repeated("a.conllu", "=", 15_000, before=f"{CONLLU_WORD}Entity="),
    repeated("a.conllu", "(e1)", 15_000, before=f"{CONLLU_WORD}Entity="),
    repeated("a.conllu", "unit-id1,", 15_000, f"{CONLLU_WORD}coref_chains=", "unit-id1"),
    repeated("a.tsv", "=", 15_000, before=f"{WEBANNO}1-1\t0-3\tAnn\t", after="\tcoref\t1-1"),
    reading("CoNLL-2012 parts", 10_000, {"a.conll": _numbered(CONLL_PART)}),
    reading("WebAnno split antecedents", 10_000, {"a.tsv": _numbered(WEBANNO_ROW, WEBANNO)}),
    reading("brat heads", 10_000, {"a.ann": _numbered(BRAT_HEAD), "a.txt": _words}),
    reading("fastcoref chain", 20_000, {"a.jsonl": _fastcoref}),
    reading("doccano chain", 20_000, {"a.jsonl": _doccano}),
    *(parsing(piece, 15_000) for piece in ("=", "(", "a.", "a@")),
    resolving("her lamp, her table, ", 375),
    resolving("her lamp, her table, ", 3750),
    resolving("her lamp, her table, ", 3750, Scope.ALL),
    resolving("he said that ", 5000),
]


def seconds(case: Case, size: int) -> float:
    times = []
    for _ in range(REPEATS):
        with tempfile.TemporaryDirectory() as folder:
            work = case.prepare(size, Path(folder))
            gc.collect()
            start = time.process_time()
            work()
            times.append(time.process_time() - start)
    return min(times)


def is_linear(case: Case) -> bool:
    small = seconds(case, case.size // GROWTH)
    large = seconds(case, case.size)
    passes = large <= max(MOST_RATIO * small, NEGLIGIBLE_SECONDS)
    # The clock of some systems is too coarse to see the smaller size at all.
    ratio = large / small if small else math.inf
    verdict = "" if passes else "  too slow"
    print(
        f"  {case.name:36}{case.size:8,}{large:8.3f} s{ratio:7.1f} × a tenth{verdict}", flush=True
    )
    return passes


if __name__ == "__main__":
    words = sys.argv[1:]
    chosen = [case for case in CASES if not words or any(word in case.name for word in words)]
    failed = [case.name for case in chosen if not is_linear(case)]
    if failed:
        sys.exit(f"Time grows faster than the input for: {', '.join(failed)}")
