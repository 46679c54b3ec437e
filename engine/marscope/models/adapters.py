"""The file of a trained network: safetensors, with a version and the documents that it saw."""

import hashlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from marscope.core.errors import MarscopeError, naming
from marscope.core.folders import DATA, fingerprint_of_files
from marscope.core.outputs import write_output
from marscope.core.schema import refuse_newer
from marscope.models.encoding import require_extra
from marscope.models.failures import machine_failure

if TYPE_CHECKING:
    from marscope.models.coreference import Network

VERSION = 1
SHIPPED = "shipped"


def path_of(source: str) -> Path:
    return DATA / "adapters.safetensors" if source == SHIPPED else Path(source)


def digest_of(source: str) -> str:
    """For cache keys. A file that is missing is reported when it is loaded."""
    return _digest(path_of(source), fingerprint_of_files([path_of(source)]))


@lru_cache(maxsize=8)
def _digest(path: Path, size_and_time: str) -> str:
    with suppress(OSError):
        return hashlib.sha256(path.read_bytes()).hexdigest()
    return ""


def learned_from(source: str) -> frozenset[str]:
    """The digests of the documents that the network was trained on."""
    with _opened(source) as file:
        return frozenset(file.metadata().get("learned_from", "").split())


def load_network(source: str) -> "Network":
    require_extra()
    import torch  # It is slow to import, and a cached analysis does without it.

    from marscope.models.coreference import Network

    with _opened(source) as file:
        network, names = Network(), file.keys()
        network.load_state_dict({name: torch.tensor(file.get_tensor(name)) for name in names})
    network.eval()
    return network


def save_network(path: Path, network: "Network", documents: Iterable[str]) -> list[str]:
    from safetensors.torch import save

    weights = {name: tensor.half().cpu() for name, tensor in network.state_dict().items()}
    metadata = {"marscope_adapters": str(VERSION), "learned_from": " ".join(sorted(documents))}
    return write_output(path, save(weights, metadata))


@contextmanager
def _opened(source: str) -> Iterator[Any]:
    require_extra()
    from safetensors import SafetensorError, safe_open

    path = path_of(source)
    mend = "make it with “marscope train encoder”"
    with naming(path):
        path.open("rb").close()  # safetensors takes any file that it cannot open for a missing one.
    try:
        with safe_open(path, framework="numpy") as file:
            version = (file.metadata() or {}).get("marscope_adapters", "")
            with naming(path):
                if not version.isdecimal():
                    raise MarscopeError(f"not a file of adapters; {mend}")
                refuse_newer(int(version), VERSION)
            yield file
    except (OSError, MemoryError, SafetensorError, RuntimeError) as error:
        cause = machine_failure(error) or f"the adapters are damaged; {mend}"
        raise MarscopeError(f"{path}: {cause}") from error
