"""The arguments and options that several commands take."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from marscope.gold import Reading

Paths = Annotated[list[Path], Argument(metavar="PATH...", help="Files or folders.", readable=False)]
Preset = Annotated[str, Option(metavar="NAME", help="The settings to start from.")]
Off = Annotated[
    list[str] | None, Option(metavar="ID,...", help="Indicators and filters to turn off.")
]
On = Annotated[
    list[str] | None, Option(metavar="ID,...", help="Indicators and filters to turn on.")
]
Model = Annotated[str, Option(metavar="NAME|DIR", help="The spaCy model that parses.")]
Encoding = Annotated[
    str | None, Option(metavar="NAME", help="For files not in UTF-8, UTF-16 or Windows-1252.")
]
ReviewFile = Annotated[
    Path | None,
    Option("--review", metavar="FILE", help="Where edits are kept, if not beside each document."),
]
NoReview = Annotated[bool, Option("--no-review", help="Use the files' own gold, without edits.")]
GoldReading = Annotated[
    Reading | None,
    Option(
        "--gold",
        case_sensitive=False,
        help="Whether an unannotated pronoun has no antecedent (complete) or is unknown (partial).",
    ),
]
# Taken so that one set of options serves every command.
UnusedReview = Annotated[Path | None, Option("--review", hidden=True)]
