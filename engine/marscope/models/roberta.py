"""Load RoBERTa onto the best device there is, and refuse a copy that would give wrong answers."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

import huggingface_hub
import torch
import transformers
from safetensors import SafetensorError

from marscope.core.errors import MarscopeError
from marscope.models.encoding import DEFAULT_ENCODER, LAYERS, WIDTH
from marscope.models.failures import in_one_line, machine_failure

FILES = ("config.json", "tokenizer.json", "tokenizer_config.json", "model.safetensors")
SIGNS_OF_DAMAGE = (OSError, KeyError, ValueError, SafetensorError)
# Without its files the tokenizer still loads, and knows no words. This sentence shows that.
SENTENCE = "She said that it rained."
SENTENCE_PIECES = [2515, 26, 14, 24, 910, 7153, 4]


class Roberta(NamedTuple):
    tokenizer: Any
    model: Any


def load_roberta(name: str) -> Roberta:
    """`name` is a folder, or the default model's name on the hub."""
    huggingface_hub.logging.set_verbosity_error()
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    if name == DEFAULT_ENCODER:
        return _load(_fetched())
    if not os.path.isdir(name):  # noqa: PTH112 (is_dir may raise)
        raise MarscopeError(
            f"MARSCOPE_ENCODER is {name}, and there is no such folder; correct it, or unset it to "
            f"fetch {DEFAULT_ENCODER}"
        )
    return _load(Path(name))


def device_and_precision() -> tuple[str, Any]:
    """bfloat16 is faster only where the hardware computes in it."""
    if torch.cuda.is_available():
        has_bf16 = torch.cuda.is_bf16_supported(including_emulation=False)
        return "cuda", torch.bfloat16 if has_bf16 else torch.float32
    if torch.backends.mps.is_available():
        return "mps", torch.float32
    features = torch.cpu.get_capabilities()
    if any(features.get(name) for name in ("avx512_bf16", "amx_bf16", "bf16")):
        return "cpu", torch.bfloat16
    return "cpu", torch.float32


def _fetched() -> Path:
    """The model's folder in Hugging Face's cache. The hub is asked only if a file is not there.
    transformers could fetch it too, but reports a failed download as a missing file."""
    try:
        paths = [huggingface_hub.try_to_load_from_cache(DEFAULT_ENCODER, file) for file in FILES]
        if not all(isinstance(path, str) for path in paths):
            paths = [huggingface_hub.hf_hub_download(DEFAULT_ENCODER, file) for file in FILES]
    except Exception as error:  # The hub's errors and those of its HTTP client share no class.
        cause = machine_failure(error) or (
            f"the download from Hugging Face failed ({in_one_line(error)}); check the network, or "
            "set MARSCOPE_ENCODER to a folder with a copy"
        )
        raise MarscopeError(
            f"cannot fetch the language model {DEFAULT_ENCODER}: {cause}"
        ) from error
    return Path(paths[0]).parent


def _load(folder: Path) -> Roberta:
    with _reading(folder, "config.json"):
        # The libraries take a file that they may not read for a missing one.
        for file in FILES:
            if (folder / file).exists():
                (folder / file).open("rb").close()
        config = transformers.AutoConfig.from_pretrained(folder)
    is_roberta = config.model_type == "roberta"
    if not is_roberta or (config.num_hidden_layers, config.hidden_size) != (LAYERS, WIDTH):
        raise MarscopeError(f"{folder} is not roberta-base, to whose heads the scores are fitted")

    with _reading(folder, "tokenizer files"):
        tokenizer = transformers.AutoTokenizer.from_pretrained(folder)
    if tokenizer(SENTENCE, add_special_tokens=False)["input_ids"] != SENTENCE_PIECES:
        raise _refusal(folder, _damage(folder, "tokenizer files"))

    with _reading(folder, "weights"):
        device, precision = device_and_precision()
        model, report = transformers.AutoModel.from_pretrained(
            folder, dtype=precision, add_pooling_layer=False, output_loading_info=True
        )
        model.to(device)
    if report["missing_keys"]:  # The library has filled them with random numbers.
        raise _refusal(folder, _damage(folder, "weights"))
    return Roberta(tokenizer, model.eval().requires_grad_(False))


@contextmanager
def _reading(folder: Path, part: str) -> Iterator[None]:
    try:
        yield
    except Exception as error:  # Each file has its own library, and each of those its own errors.
        # The tokenizer's library raises a plain Exception.
        is_damage = isinstance(error, SIGNS_OF_DAMAGE) or type(error) is Exception
        otherwise = _damage(folder, part) if is_damage else in_one_line(error)
        raise _refusal(folder, machine_failure(error) or otherwise) from error


def _damage(folder: Path, part: str) -> str:
    if folder.parent.name == "snapshots":  # Hugging Face's cache has the contents two levels up.
        mend = f"remove {folder.parent.parent}, and it will be fetched again"
    else:
        mend = f"copy all the files of {DEFAULT_ENCODER} into that folder"
    return f"it has missing or damaged {part}; {mend}"


def _refusal(folder: Path, cause: str) -> MarscopeError:
    return MarscopeError(f"cannot load the language model in {folder}: {cause}")
