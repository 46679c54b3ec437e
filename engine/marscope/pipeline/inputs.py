"""What to read and how: the options that the app, the commands and the Python API share."""

from collections.abc import Collection, Sequence
from dataclasses import KW_ONLY, dataclass, field, replace
from itertools import chain, repeat
from pathlib import Path

from marscope.core.clusters import Convention
from marscope.core.document import Scope
from marscope.core.errors import MarscopeError
from marscope.core.gold import Completeness
from marscope.core.project import Project, Scheme, find_project
from marscope.core.workers import Workers
from marscope.language.model import DEFAULT_MODEL
from marscope.scoring.declaring import Phenomenon


@dataclass(frozen=True)
class Inputs:
    """`edits` says whether a review's edits apply, and `systems` are other resolvers' output.
    `system_names` are their names in order; one that is empty or absent is the file's.
    A `language` overrides that of the files.
    `rules` are the files of rules that the app watches. Unless the user `names_preset`, the
    app takes the default of each scope. If it `learns`, its preset is the project's learned one.
    The `compared` presets give answers beside the systems, and `phenomena` are the user's own.
    With `gold_mentions`, the resolver is told where gold's mentions are.
    If any are `assigned`, only those documents are read."""

    paths: Sequence[Path]
    _: KW_ONLY
    mentions: Scope = Scope.PRONOUNS
    convention: Convention = field(default_factory=Convention)
    encoding: str | None = None
    language: str | None = None
    model: str = DEFAULT_MODEL
    completeness: Completeness | None = None
    review: Path | None = None
    more_reviews: Sequence[Path] = ()
    gold_trees: bool = False
    edits: bool = True
    annotator: str | None = None
    guidelines: Path | None = None
    systems: Sequence[Path] = ()
    system_names: Sequence[str] = ()
    compared: Sequence[str] = ()
    gold_mentions: bool = False
    rules: Sequence[Path] = ()
    phenomena: Sequence[Phenomenon] = ()
    names_preset: bool = False
    learns: bool = False
    project: Project | None = None
    assigned: Collection[str] = ()
    workers: Workers = field(default_factory=Workers)

    def __post_init__(self) -> None:
        if self.mentions is Scope.PRONOUNS and self.convention != Convention():
            raise MarscopeError("--match and --singletons are for whole chains; add --mentions all")

    def in_project(self) -> "Inputs":
        """With the project that the paths are in, if any. Its folder stands for its documents."""
        project = find_project(self.paths)
        if project is None:
            return self
        paths = []
        for path in self.paths:
            paths += project.documents if path.resolve() == project.folder else [path]
        language = self.language or project.file.language or None
        return replace(self, paths=paths, project=project, language=language)

    @property
    def reviews(self) -> list[Path]:
        """The review files that the user has named."""
        return [self.review, *self.more_reviews] if self.review else []

    @property
    def scheme(self) -> Scheme:
        return self.project.file.scheme if self.project else Scheme()

    @property
    def name(self) -> str:
        return ", ".join(map(str, self.paths))

    @property
    def named_systems(self) -> dict[str, Path]:
        """Without a name a system goes by its file's, or by its whole path if two share that."""
        file_names = [path.name for path in self.systems]
        named: dict[str, Path] = {}
        for path, given in zip(self.systems, chain(self.system_names, repeat("")), strict=False):
            name = given or (path.name if file_names.count(path.name) == 1 else str(path))
            if named.setdefault(name, path) != path:
                raise MarscopeError(f"two systems are called “{name}”; give each its own name")
        return named

    @property
    def first_system(self) -> str | None:
        return next(iter(self.named_systems), None)
