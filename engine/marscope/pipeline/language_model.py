"""Run the language model for the rules that need it. It is loaded once, and only then."""

from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

from marscope.core.progress import Progress, Reached, silent, unwatched
from marscope.language.discourse import Discourse
from marscope.models.adapters import digest_of, load_network
from marscope.models.encoding import (
    Encoding,
    Links,
    encoder_fingerprint,
    encoder_name,
    encoding_of,
    links_of,
    require_extra,
)
from marscope.rules.neural.trained import trained_in
from marscope.scoring.preset import Method

if TYPE_CHECKING:
    from marscope.models.coreference import Network
    from marscope.models.encoder import Encoder


class Request(NamedTuple):
    """What is wanted of the model. Without `adapters` it is only its attention and its vectors."""

    adapters: str | None = None
    all_mentions: bool = False


def request_of(stage: Method) -> Request:
    trained = trained_in(stage)
    return Request(trained.source, trained.reads_all_mentions) if trained else Request()


def read(
    text: Discourse, request: Request, reached: Reached = unwatched, progress: Progress = silent
) -> Encoding | Links:
    if not _encoder.cache_info().currsize:
        progress("Loading the language model; the first time, 500 MB to fetch", None)
    encoder = _encoder(encoder_name(), encoder_fingerprint())
    network = _network(request.adapters, digest_of(request.adapters)) if request.adapters else None
    if network and request.all_mentions:
        return encoder.link_all(text, network, reached)
    return encoder.encode(text, network, reached)


def encode(text: Discourse, request: Request) -> None:
    supply(text, read(text, request))


def supply(text: Discourse, reading: Encoding | Links) -> None:
    """Put the model's reading where the rules ask for it."""
    text.supply(links_of if isinstance(reading, Links) else encoding_of, reading)


@lru_cache(maxsize=1)
def _encoder(name: str, fingerprint: str) -> "Encoder":
    """The `fingerprint` has a folder loaded again once its files have changed."""
    require_extra()
    from marscope.models.encoder import Encoder

    return Encoder(name)


@lru_cache(maxsize=2)
def _network(adapters: str, digest: str) -> "Network":
    """The `digest` tells a file that was trained again from its earlier self."""
    return load_network(adapters)
