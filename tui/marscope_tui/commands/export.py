"""marscope export"""

from pathlib import Path
from typing import Annotated

from typer import Option

from marscope.core.printable import harmless
from marscope.export.files import Export, Target
from marscope.pipeline.inputs import Inputs
from marscope_tui.commands import options
from marscope_tui.commands.groups import with_groups
from marscope_tui.commands.output import progress_bar, remark
from marscope_tui.wording import counted


@with_groups
def export(
    *,
    to: Annotated[Target, Option(case_sensitive=False, help="The format to write.")],
    out: Annotated[Path, Option(metavar="DIR", file_okay=False, help="The folder to write in.")],
    answers: Annotated[
        bool, Option("--answers", help="Write the system's answers in place of gold.")
    ] = False,
    clean: Annotated[
        bool, Option("--clean", help="Leave out notes, flags and marscope's own attributes.")
    ] = False,
    preset: options.ChosenForUse,
    inputs: Annotated[Inputs, options.inputs_from("paths", *options.GOLD, *options.PARSING)],
) -> None:
    """Write gold with the edits applied, or the system's answers."""
    with progress_bar() as progress:
        job = Export(inputs, to, out, preset if answers else None, progress, clean=clean)
        warnings = job.run()
    remark(*warnings)
    print(harmless(f"Wrote {counted(len(job.files), 'file')} to {out}."))
