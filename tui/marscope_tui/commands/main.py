"""All the commands under one name, and what becomes of their errors."""

import os
import sys
from collections import Counter
from difflib import get_close_matches
from importlib import import_module
from keyword import iskeyword
from pathlib import Path
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from marscope import MarscopeError, __version__
from marscope.core.project import find_project
from marscope.corpus.loading import preset_of
from marscope.formats.finding import STANDARD_INPUT
from marscope.rules.presets import PROJECT
from marscope.studies.learning.project import is_project
from marscope_tui.commands.output import remark
from marscope_tui.preferences import load_preferences

JOBS = {
    "Annotate": "init annotate check status agree history export".split(),
    "Analyse": "review evaluate errors compare ablate try report probe features".split(),
    "Use": "resolve rewrite cache".split(),
    "Train": "train tune verbs".split(),
}
COMMANDS = [name for names in JOBS.values() for name in names]
OWN_OPTIONS = "--help -h --version --install-completion --show-completion".split()
WITHOUT_PROJECT = ("init", "try", "cache", "verbs", "probe")
BAD_INPUT = 2


def run(words: list[str]) -> int:
    """Run the command in these words, and return the exit status."""
    try:
        words = _with_command(words)
        lists_commands = words[0] in OWN_OPTIONS or "_MARSCOPE_COMPLETE" in os.environ
        app = application(COMMANDS if lists_commands else [words[0]])
        command = typer.main.get_command(app)
        defaults = _defaults(*_parsed(command, words))
        status = command(words, prog_name="marscope", standalone_mode=False, default_map=defaults)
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
    return BAD_INPUT


class CommandsByJob(TyperGroup):
    def format_commands(self, ctx: Any, formatter: Any) -> None:
        """Each has the first sentence of its help, whole."""
        width = max(map(len, COMMANDS))
        for job, names in JOBS.items():
            with formatter.section(job):
                helps = (self.commands[name].get_short_help_str(sys.maxsize) for name in names)
                formatter.write_dl(list(zip((n.ljust(width) for n in names), helps, strict=True)))


def application(names: list[str]) -> typer.Typer:
    """Each command is in the module of its name. Only those asked for are imported."""
    app = typer.Typer(
        cls=CommandsByJob,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
        context_settings={"help_option_names": ["--help", "-h"]},
    )
    app.callback()(_marscope)
    for name in names:
        in_python = f"{name}_" if iskeyword(name) else name
        command = getattr(import_module(f"marscope_tui.commands.{in_python}"), in_python)
        if isinstance(command, typer.Typer):
            app.add_typer(command, name=name)
        else:
            app.command(name)(command)
    return app


def _with_command(words: list[str]) -> list[str]:
    """Words that name no command are for `review`, unless the first looks like a mistyped one."""
    if not words:
        return ["review"]
    first = words[0]
    if first in COMMANDS or first in OWN_OPTIONS:
        return words
    meant = get_close_matches(first, COMMANDS, n=1, cutoff=0.8)
    if meant and not os.path.exists(first):  # noqa: PTH110 (Path.exists may raise)
        raise MarscopeError(
            f"no command, file or folder is called “{first}”; did you mean {meant[0]}?"
        )
    return ["review", *words]


def _parsed(command: Any, words: list[str]) -> tuple[list[str], dict[str, Any]]:
    """The names of the command, and what it is given. Of an option that takes one value, Typer
    would silently keep the last."""
    names = []
    while words and words[0] in getattr(command, "commands", ()):
        names.append(words[0])
        command, words = command.commands[words[0]], words[1:]
    context = command.context_class(command, resilient_parsing=True)
    values, _, given = command.make_parser(context).parse_args(list(words))
    for option, times in Counter(given).items():
        if times > 1 and not (option.multiple or option.is_flag):
            raise MarscopeError(f"{option.opts[0]} is given {times} times, but takes one value")
    return names, values


def _print_version(asked: bool) -> None:
    if asked:
        print(f"marscope {__version__}")
        raise typer.Exit


def _marscope(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Print the version.")
    ] = False,
) -> None:
    """Annotate coreference, analyse the errors of any system, and resolve texts. Without a command,
    marscope runs review."""


def _defaults(names: list[str], given: dict[str, Any]) -> dict[str, Any]:
    """From the project, or else the settings file. `compare` and `train` have their own use for a
    preset."""
    preferences = load_preferences()
    defaults = {option: getattr(preferences, option) for option in ("preset", "rules", "annotator")}
    if names and names[0] not in WITHOUT_PROJECT:
        defaults |= _from_project(names[0], given)
    if names[:1] in (["compare"], ["train"]):
        defaults |= {"preset": None, "rules": None}
    defaults = {option: value for option, value in defaults.items() if value}
    if names == ["review"] and "preset" in defaults:  # It takes several.
        defaults["preset"] = [defaults["preset"]]
    for name in reversed(names):
        defaults = {name: defaults}
    return defaults


def _from_project(command: str, given: dict[str, Any]) -> dict[str, Any]:
    """That of the documents, or with none that of the current folder."""
    values = (given.get(name) for name in ("paths", "a", "documents"))
    named = [value for value in values if isinstance(value, str | list | tuple)]
    paths = [Path(path) for each in named for path in ([each] if isinstance(each, str) else each)]
    project = find_project(
        [path for path in paths if path != STANDARD_INPUT] if paths else [Path()]
    )
    if project is None:
        return {}
    file = project.file
    defaults: dict[str, Any] = {"paths": project.documents, "mentions": file.mentions.value}
    # The learned preset has learned the slips too, so it is no default for checking.
    if command == "annotate" or (is_project(file.preset) and command != "check"):
        defaults["preset"] = PROJECT
    elif preset := preset_of(project, given.get("language")):
        defaults["preset"] = preset
    guidelines = project.path(file.guidelines) if file.guidelines else None
    return defaults | {"guidelines": guidelines, "blind": file.blind}
