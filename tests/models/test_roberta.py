"""A copy of the language model is used only if it is whole, and a refusal names its cause."""

import errno
import os
import re
import shutil
from pathlib import Path
from unittest.mock import Mock

import pytest

from marscope.core.errors import MarscopeError
from marscope.models.encoding import ENGLISH, MULTILINGUAL, encoder_fingerprint, has_extra

needs_extra = pytest.mark.skipif(not has_extra(), reason="needs marscope[neural]")
TOKENIZER_FILES = ["tokenizer.json", "tokenizer_config.json", "vocab.json", "merges.txt"]


@pytest.fixture(scope="module")
def whole_copy():
    from transformers.utils import cached_file

    from marscope.models.roberta import load_roberta

    load_roberta(ENGLISH)  # It is fetched if it is not here.
    return Path(
        cached_file(ENGLISH.source, "config.json", revision=ENGLISH.revision, local_files_only=True)
    ).parent


@pytest.fixture
def without_weights(whole_copy, tmp_path):
    weights = shutil.ignore_patterns("*.safetensors", "*.bin")
    return shutil.copytree(whole_copy, tmp_path / "copy", ignore=weights)


def refusal(folder, encoder=ENGLISH):
    from marscope.models.roberta import load_roberta

    with pytest.MonkeyPatch.context() as patch:
        patch.setenv(encoder.variable, str(folder))
        with pytest.raises(MarscopeError) as failure:
            load_roberta(encoder)
    return str(failure.value)


@needs_extra
@pytest.mark.parametrize("missing", [TOKENIZER_FILES, ["tokenizer.json", "merges.txt"]])
def test_a_folder_without_tokenizer_files_is_refused(without_weights, missing):
    for name in missing:
        (without_weights / name).unlink(missing_ok=True)
    assert "missing or damaged tokenizer files" in refusal(without_weights)


@needs_extra
def test_truncated_weights_are_refused(whole_copy, without_weights):
    with (whole_copy / "model.safetensors").open("rb") as whole:
        (without_weights / "model.safetensors").write_bytes(whole.read(100_000))
    assert "missing or damaged weights" in refusal(without_weights)


@needs_extra
def test_weights_that_lack_some_layers_are_refused(without_weights):
    import torch
    from safetensors.torch import save_file

    only = {"roberta.embeddings.LayerNorm.bias": torch.zeros(768)}
    save_file(only, without_weights / "model.safetensors")
    assert "missing or damaged weights" in refusal(without_weights)


@needs_extra
@pytest.mark.parametrize(
    ("file", "part"), [("config.json", "config.json"), ("tokenizer.json", "tokenizer files")]
)
@pytest.mark.parametrize("content", ["{", "{}"])
def test_a_damaged_small_file_is_named(without_weights, file, part, content):
    (without_weights / file).write_text(content)
    assert f"missing or damaged {part}" in refusal(without_weights)


@needs_extra
def test_a_damaged_download_is_to_be_removed(without_weights, tmp_path):
    (tmp_path / "model/snapshots").mkdir(parents=True)
    snapshot = without_weights.rename(tmp_path / "model/snapshots/abc")
    assert f"remove {tmp_path / 'model'}, and" in refusal(snapshot)


@needs_extra
@pytest.mark.parametrize("name", ["/no/such/folder", "models/roberta"])
def test_a_missing_folder_is_named(name, monkeypatch):
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    assert f"is {name}, and there is no such folder" in refusal(name)


@needs_extra
def test_one_encoder_is_not_taken_for_the_other(whole_copy):
    assert "is not FacebookAI/xlm-roberta-base" in refusal(whole_copy, MULTILINGUAL)


@needs_extra
@pytest.mark.parametrize("encoder", [ENGLISH, MULTILINGUAL])
def test_an_encoder_is_fetched_in_its_pinned_revision(encoder, monkeypatch, tmp_path):
    download = Mock(side_effect=OSError("stopped"))
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path))
    monkeypatch.setattr("huggingface_hub.hf_hub_download", download)
    assert encoder.variable in refusal(encoder.name, encoder)
    assert re.fullmatch("[0-9a-f]{40}", download.call_args.kwargs["revision"])


def os_error(number):
    return OSError(number, os.strerror(number), "the-file")


@needs_extra
@pytest.mark.parametrize(
    ("error", "cause"),
    [
        (MemoryError(), "not enough memory"),
        (RuntimeError("DefaultCPUAllocator: can't allocate memory"), "not enough memory"),
        (RuntimeError("unable to mmap 498818054 bytes: Cannot allocate memory"), "enough memory"),
        (RuntimeError("CUDA out of memory. Tried to allocate 2 MiB"), "not enough memory"),
        (os_error(errno.EACCES), "no permission to use the-file"),
        (os_error(errno.EIO), os.strerror(errno.EIO)),
        (RuntimeError("CUDA error: no kernel image\nSee the manual."), "no kernel image"),
    ],
)
def test_a_failure_of_the_machine_is_not_blamed_on_the_weights(
    whole_copy, monkeypatch, error, cause
):
    monkeypatch.setattr("transformers.AutoModel.from_pretrained", Mock(side_effect=error))
    message = refusal(whole_copy)
    assert cause in message
    assert "damaged" not in message
    assert "\n" not in message


@needs_extra
def test_a_gpu_that_is_too_small_is_named(whole_copy, monkeypatch):
    model = Mock(to=Mock(side_effect=RuntimeError("MPS backend out of memory")))
    monkeypatch.setattr("transformers.AutoModel.from_pretrained", Mock(return_value=(model, {})))
    assert "not enough memory" in refusal(whole_copy)


@needs_extra
@pytest.mark.parametrize(
    ("error", "cause"),
    [
        (os_error(errno.ENETUNREACH), "check the network"),
        (TimeoutError("timed out"), "failed (timed out); check the network"),
        (os_error(errno.ENOSPC), "the disk is full"),
        (os_error(errno.EROFS), "read-only"),
        (os_error(errno.EACCES), "no permission to use the-file"),
    ],
)
def test_a_failed_download_is_named_for_its_cause(monkeypatch, tmp_path, error, cause):
    """The libraries wrap the first error in their own."""
    wrapped = OSError("The file is not in the cache.")
    wrapped.__cause__ = error
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path))
    monkeypatch.setattr("huggingface_hub.hf_hub_download", Mock(side_effect=wrapped))
    message = refusal(ENGLISH.name)
    assert cause in message
    assert "damaged" not in message


@needs_extra
@pytest.mark.parametrize(("generation", "precision"), [(7, "float32"), (8, "bfloat16")])
def test_a_gpu_that_only_emulates_bfloat16_does_without(monkeypatch, generation, precision):
    import torch

    from marscope.models.roberta import device_and_precision

    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    monkeypatch.setattr(torch.cuda, "current_device", lambda: 0)
    monkeypatch.setattr(torch.cuda, "get_device_properties", lambda _: Mock(major=generation))
    monkeypatch.setattr(torch.cuda, "_check_bf16_tensor_supported", lambda _: True)
    assert device_and_precision() == ("cuda", getattr(torch, precision))


@needs_extra
@pytest.mark.usefixtures("whole_copy")
def test_a_model_that_is_here_loads_without_the_network(monkeypatch):
    from huggingface_hub import close_session

    from marscope.models.roberta import load_roberta

    attempts = []

    def refuse(host, *_, **__):
        attempts.append(host)
        raise RuntimeError("the test allows no connection")

    close_session()
    monkeypatch.setattr("socket.getaddrinfo", refuse)
    assert load_roberta(ENGLISH).model.config.model_type == "roberta"
    assert attempts == []


@needs_extra
def test_apples_gpu_is_used_where_there_is_one(monkeypatch):
    import torch

    from marscope.models.roberta import device_and_precision

    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    monkeypatch.setattr(torch.backends.mps, "is_available", lambda: True)
    assert device_and_precision() == ("mps", torch.float32)


def test_the_fingerprint_follows_the_files_of_a_folder(write, tmp_path, monkeypatch):
    monkeypatch.setenv("MARSCOPE_ENCODER", ENGLISH.name)
    seen = [encoder_fingerprint(ENGLISH)]
    monkeypatch.setenv("MARSCOPE_ENCODER", str(tmp_path / "copy"))
    for name, content in (("config.json", "{}"), ("vocab.json", "{"), ("vocab.json", "{}")):
        write(f"copy/{name}", content)
        seen.append(encoder_fingerprint(ENGLISH))
    assert len(set(seen)) == 4
    assert encoder_fingerprint(ENGLISH) == seen[-1]
