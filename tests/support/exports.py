"""What must hold of an export of any corpus."""

from functools import cache

from udtools import Validator

import marscope
from marscope.core.alignment import Alignment
from marscope.core.document import NONREFERENTIAL
from marscope.export import limits
from marscope.export.files import Export, Target
from marscope.pipeline.inputs import Inputs

# The formats whose exports marscope reads back.
READABLE = [to for to in Target if to is not Target.HTML]


@cache
def _validator():
    return Validator(lang="en", level=2, check_coref=True, output=None, max_store=10)


def assert_valid_corefud(*paths):
    """As `udvalidate --lang en --level 2 --coref` judges the files together."""
    state = _validator().validate_files(list(map(str, paths)))
    assert state.passed(), [str(incident) for incident in state.error_tracker]


def assert_comes_back(paths, to, out):
    """Every mention is read back in its chain, but for those that the export said it left out."""
    export = Export(Inputs(paths, edits=False), Target(to), out)
    export.run()
    written = [path for path in export.files if path.suffix not in (".ann", ".json", ".conf")]
    sources = marscope.read(*paths)
    lost = 0
    for source, copy in zip(sources, marscope.read(*written), strict=True):
        old_chains = _chains(source, lambda span: span)
        new_chains = _chains(copy, Alignment(copy, source))
        # A discontinuous mention may have shrunk to new spans, which are no use here.
        old_mentions = set().union(*old_chains)
        for chain in new_chains:
            assert any(chain & old_mentions <= old for old in old_chains)
        assert len(new_chains) <= len(old_chains)
        lost += sum(map(len, old_chains)) - sum(len(chain & old_mentions) for chain in new_chains)

    losses = (limits.DISCONTINUOUS, limits.REPEATED, limits.CROSSING, limits.WORDLESS)
    assert lost == sum(export.left_out[loss] for loss in losses)
    if to == "conllu" and sources[0].format != to:
        assert_valid_corefud(*written)
    return export


def _chains(document, carry):
    return [
        {tuple(map(carry, mention.spans)) for mention in entity.mentions}
        for entity in document.annotation.entities
        if entity.type != NONREFERENTIAL
    ]
