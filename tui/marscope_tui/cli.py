"""The `marscope` command."""

import io
import sys
from collections.abc import Sequence
from typing import Annotated

import typer

from marscope import MarscopeError, __version__
from marscope_tui.commands.ablate import ablate
from marscope_tui.commands.agree import agree
from marscope_tui.commands.compare import compare
from marscope_tui.commands.errors import errors
from marscope_tui.commands.evaluate import evaluate
from marscope_tui.commands.export import export
from marscope_tui.commands.history import history
from marscope_tui.commands.output import remark
from marscope_tui.commands.report import report
from marscope_tui.commands.resolve import resolve
from marscope_tui.commands.review import review
from marscope_tui.commands.train import train
from marscope_tui.commands.tune import tune
from marscope_tui.commands.verbs import verbs

COMMANDS = {
    command.__name__: command
    for command in (
        review,
        resolve,
        evaluate,
        errors,
        ablate,
        compare,
        report,
        export,
        history,
        agree,
        tune,
    )
}
OTHER_WORDS = ("train", "verbs", "--help", "-h", "--version")

app = typer.Typer(
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["--help", "-h"]},
)
for command in COMMANDS.values():
    app.command()(command)
app.add_typer(train, name="train")
app.add_typer(verbs, name="verbs")


def _print_version(asked: bool) -> None:
    if asked:
        print(f"marscope {__version__}")
        raise typer.Exit


@app.callback()
def _marscope(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Print the version.")
    ] = False,
) -> None:
    """Pronoun annotation and error analysis. Without a command, marscope runs review."""


def main(arguments: Sequence[str] | None = None) -> None:
    words = list(sys.argv[1:] if arguments is None else arguments)
    if not words or words[0] not in (*COMMANDS, *OTHER_WORDS):
        words.insert(0, "review")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="replace")
    try:
        sys.exit(app(words, prog_name="marscope", standalone_mode=False))
    except typer.TyperException as error:
        remark(error.format_message())
        sys.exit(2)
    except OSError as error:
        remark(f"{error.filename or 'output'}: {error.strerror}")
        sys.exit(2)
    except MarscopeError as error:
        remark(str(error))
        sys.exit(2)
