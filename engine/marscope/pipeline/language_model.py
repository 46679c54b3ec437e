"""Run the language model for the rules that need it. It is loaded once, and only then."""

from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

from marscope.core.progress import Progress, Reached, silent, unwatched
from marscope.language.discourse import Discourse
from marscope.models.adapters import digest_of, load_network, path_of
from marscope.models.encoding import (
    Encoding,
    Pretrained,
    encoder_fingerprint,
    encoder_for,
    encoding_of,
    require_extra,
)
from marscope.rules.neural.trained import adapters_of
from marscope.scoring.preset import Method

if TYPE_CHECKING:
    from marscope.models.coreference import Network
    from marscope.models.encoder import Encoder


def read(
    text: Discourse, adapters: str | None, reached: Reached = unwatched, progress: Progress = silent
) -> Encoding:
    """Without `adapters` it is only the model's attention and its vectors, for the pronouns."""
    if not (text.words if adapters else text.pronouns) or text.prose.lacks_spaces:
        return Encoding.blank()
    pretrained = encoder_for(text.prose)
    if not _encoder.cache_info().currsize:
        progress(pretrained.loading, None)
    path = path_of(adapters, pretrained) if adapters else None
    network = _network(path, digest_of(str(path))) if path else None
    encoder = _encoder(pretrained, encoder_fingerprint(pretrained))
    return encoder.encode(text, network, reached)


def as_read_for(text: Discourse, method: Method) -> Discourse:
    """The text as the method's rules must be shown it."""
    return as_read(text, read(text, adapters_of(method))) if method.is_neural else text


def as_read(text: Discourse, encoding: Encoding) -> Discourse:
    """With the network's mentions, and with the encoding where the rules ask for it."""
    text = text.with_detections(encoding.detections)
    text.supply(encoding_of, encoding)
    return text


@lru_cache(maxsize=2)
def _encoder(pretrained: Pretrained, fingerprint: str) -> "Encoder":
    """The `fingerprint` has a folder loaded again once its files have changed."""
    require_extra()
    from marscope.models.encoder import Encoder

    return Encoder(pretrained)


@lru_cache(maxsize=2)
def _network(path: Path, digest: str) -> "Network":
    """The `digest` tells a file that was trained again from its earlier self."""
    return load_network(path)
