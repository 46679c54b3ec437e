"""The project file, which holds what a team would otherwise give as options to every command.
docs/team.md describes it."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import msgspec

from marscope.core.document import Scope
from marscope.core.errors import MarscopeError, naming
from marscope.core.schema import StoredFormat, read_toml

PROJECT_FILE = "marscope.toml"


class Scheme(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """What a project annotates. An empty list leaves the values free."""

    types: tuple[str, ...] = ()
    singletons: bool = True
    relations: tuple[str, ...] = ()
    attributes: dict[str, tuple[str, ...]] = {}


class ProjectFile(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """Its paths are counted from its own folder."""

    version: int
    documents: tuple[str, ...] = (".",)
    mentions: Scope = Scope.ALL
    language: str = ""
    preset: str = ""
    guidelines: str = ""
    blind: bool = False
    scheme: Scheme = Scheme()
    assign: dict[str, tuple[str, ...]] = {}


FORMAT = StoredFormat(ProjectFile, version=1)


@dataclass(frozen=True)
class Project:
    folder: Path
    file: ProjectFile


def find_project(paths: Iterable[Path]) -> Project | None:
    """In the folder of each path or above it, as git finds its repository."""
    folders = {_project_folder(path.resolve()) for path in paths} - {None}
    if len(folders) > 1:
        raise MarscopeError("these documents are of different projects; give one project at a time")
    for folder in filter(None, folders):
        with naming(folder / PROJECT_FILE):
            return Project(folder, FORMAT.load(read_toml((folder / PROJECT_FILE).read_bytes())))
    return None


def _project_folder(path: Path) -> Path | None:
    return next((f for f in (path, *path.parents) if (f / PROJECT_FILE).is_file()), None)
