"""Checks on what was asked for, which several commands make before they start work."""

from collections.abc import Collection
from pathlib import Path

from marscope.core.errors import MarscopeError
from marscope.formats.reading import find_documents
from marscope.formats.recognising import ENDINGS
from marscope.pipeline.inputs import Inputs


def refuse_to_overwrite(out: Path, inputs: Inputs, replaceable: Collection[str] = ()) -> None:
    """A slip of the shell's completion must not cost a document or its edits. `replaceable` has
    the endings of documents that the command itself writes."""
    protected_endings = {*ENDINGS, ".ann", ".marscope"}.difference(replaceable)
    read = [*find_documents(inputs.paths), *inputs.systems, *inputs.reviews]
    if not out.exists():
        return
    # Paths that differ may name one file, as where letter case does not count.
    is_read = any(path.exists() and out.samefile(path) for path in read)
    if is_read or out.suffix.lower() in protected_endings:
        raise MarscopeError(f"{out}: this would overwrite a document or review; name another file")


def refuse_several_systems(inputs: Inputs) -> None:
    if len(inputs.systems) > 1:
        raise MarscopeError(
            "this command measures one --system; “marscope compare” sets several side by side"
        )
