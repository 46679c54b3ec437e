"""All the commands under one name, and what becomes of their errors."""

import sys
from typing import Annotated

import typer

from marscope import MarscopeError, __version__
from marscope_tui.commands.ablate import ablate
from marscope_tui.commands.agree import agree
from marscope_tui.commands.cache import cache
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
from marscope_tui.preferences import load_preferences

COMMANDS = (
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
    cache,
)
FIRST_WORDS = {
    *(command.__name__ for command in COMMANDS),
    *"train verbs --help -h --version --install-completion --show-completion".split(),
}

app = typer.Typer(
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["--help", "-h"]},
)
for command in COMMANDS:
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


def run(words: list[str]) -> int:
    """Returns the exit status."""
    if not FIRST_WORDS.intersection(words[:1]):
        words.insert(0, "review")
    try:
        status = app(words, prog_name="marscope", standalone_mode=False, default_map=_defaults())
        sys.stdout.flush()
    except BrokenPipeError:
        raise
    except typer.TyperException as error:
        remark(error.format_message())
    except OSError as error:
        remark(f"{error.filename or 'output'}: {error.strerror}")
    except MarscopeError as error:
        remark(str(error))
    else:
        return status or 0
    return 2


def _defaults() -> dict[str, dict[str, str]]:
    """From the settings file. `compare` takes only the presets that it is given."""
    chosen = load_preferences()
    given = {name: value for name in ("preset", "annotator") if (value := getattr(chosen, name))}
    return {command.__name__: given for command in COMMANDS if command is not compare}
