"""Brings a model from the hub or from a user's folder into a cache, from which it opens with no network."""

import hashlib
import io
import json
import logging
import shutil
import time
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import yaml
from huggingface_hub import HfApi, cached_assets_path, hf_hub_download
from tqdm import tqdm

from arpent.core.errors import ArpentError
from arpent.core.files import expanded
from arpent.core.messages import CommandHint, Message, from_stored, sentences, to_stored
from arpent.core.progress import OnProgress, Progress
from arpent.core.text import one_line
from arpent.search.meaning.choice import NoModel, NotFetched
from arpent.search.meaning.encoder import TOKENIZER, WEIGHTS, Encoder, ModelCard
from arpent.search.words import language_code

_CARD = "card.json"
_ONNX_FILES = ("onnx/model_quantized.onnx", "onnx/model_quint8_avx2.onnx", "onnx/model.onnx", "model.onnx")
_SAFETENSORS = "model.safetensors"
_MAX_TOKENS = 256
_MULTILINGUAL_VOCABULARY = 100_000  # tokens; English models have 30,000 to 50,000
_HUB_SECONDS = 10
_SLOW_SECONDS, _RETRY_SECONDS = 3, 900
_log = logging.getLogger(__name__)


def open_model(name: str, *, fetch: bool, on_progress: OnProgress, after_slow_failure: bool = True) -> Encoder:
    """Opens the cached copy of a model, after making it if it is missing or damaged. Raises `NoModel`."""
    source = expanded(Path(name))
    with _explained(name):
        is_local = source.is_dir()
        if not is_local and (source.is_absolute() or name.startswith(".")):
            raise NoModel(Message("The model's folder {name} does not exist.", name=name))
        folder = cached_assets_path("arpent", "models") / (_signature(source) if is_local else _short_digest(name))
        if card := _read_card(folder):
            return Encoder(card, folder)
        if is_local:
            return _prepare(name, *_in_folder(source), folder)
        if not fetch:
            absent = Message("The model {name} has not been fetched yet.", name=name)
            raise NotFetched(sentences(absent, CommandHint("Run `arpent embeddings fetch`.")))
        return _fetch(name, folder, on_progress, after_slow_failure)


def _fetch(name: str, folder: Path, on_progress: OnProgress, after_slow_failure: bool) -> Encoder:
    downloads, failure, started = folder.with_suffix(".part"), folder.with_suffix(".failed"), time.time()
    with suppress(OSError):
        if not after_slow_failure and started - failure.stat().st_mtime < _RETRY_SECONDS:
            raise NoModel(from_stored(failure.read_text("utf-8")))
    try:
        with _explained(name, _not_downloaded):
            files = _on_hub(name, downloads, on_progress)
        with _explained(name):
            return _prepare(name, *files, folder)
    except NoModel as lack:
        if time.time() - started > _SLOW_SECONDS:
            failure.write_text(to_stored(lack.message), "utf-8")
        raise
    finally:
        if _read_card(folder):
            shutil.rmtree(downloads, ignore_errors=True)
            failure.unlink(missing_ok=True)


def _unusable(name: str, cause: str) -> str:
    return Message("The model {name} cannot be used: {cause}.", name=name, cause=cause)


def _not_downloaded(name: str, cause: str) -> str:
    return Message("The model {name} could not be downloaded from Hugging Face: {cause}.", name=name, cause=cause)


@contextmanager
def _explained(name: str, fault: Callable[[str, str], str] = _unusable) -> Iterator[None]:
    try:
        yield
    except ArpentError:
        raise
    except Exception as error:  # the hub's client, the tokenizer and the runtime share no class of error
        _log.debug("The model %s cannot be used", name, exc_info=True)
        cause = one_line(str(error).partition("\n")[0])[:200].rstrip(".") or type(error).__name__
        raise NoModel(fault(name, cause)) from error


def _read_card(folder: Path) -> ModelCard | None:
    try:
        card = ModelCard(**json.loads((folder / _CARD).read_bytes()))
        return card if card.digest == _digest(folder) else None
    except (OSError, ValueError, TypeError):
        return None


def _in_folder(source: Path) -> tuple[Collection[str], Callable[[str], Path]]:
    files = (*source.glob("*"), *source.glob("*/*"))
    return sorted(file.relative_to(source).as_posix() for file in files if file.is_file()), source.joinpath


def _on_hub(name: str, downloads: Path, on_progress: OnProgress) -> tuple[Collection[str], Callable[[str], Path]]:
    found = HfApi().model_info(name, timeout=_HUB_SECONDS, files_metadata=True)
    checksums = {file.rfilename: file.lfs and file.lfs.sha256 for file in found.siblings or ()}

    class Bar(tqdm):  # type: ignore[misc]
        """Reports the download in megabytes, and draws nothing."""

        def __init__(self, *arguments: Any, **options: Any) -> None:
            super().__init__(total=options.get("total"), initial=options.get("initial", 0), file=io.StringIO())

        def display(self, *arguments: Any, **options: Any) -> None:
            on_progress(Progress("model", int(self.n) // 10**6, int(self.total) // 10**6 if self.total else None))

    def get(file: str) -> Path:
        path = Path(hf_hub_download(name, file, revision=found.sha, local_dir=downloads, tqdm_class=Bar))
        if checksums[file] and checksums[file] != _sha256(path):
            path.unlink()
            raise NoModel(Message("The download of the model {name} was damaged. It will be fetched again.", name=name))
        return path

    return checksums, get


def _prepare(name: str, files: Collection[str], get: Callable[[str], Path], folder: Path) -> Encoder:
    """Builds the cached copy beside its place, and moves it there only once it has run."""

    def settings(file: str) -> Any:
        return json.loads(get(file).read_bytes()) if file in files else {}

    config, onnx = settings("config.json"), next((file for file in _ONNX_FILES if file in files), None)
    write_weights = partial(shutil.copyfile, get(onnx)) if onnx else _converter(config, files, get)
    if write_weights is None or TOKENIZER not in files:
        lack = Message("{name} is not a sentence model with tokenizer.json and ONNX or BERT weights.", name=name)
        raise NoModel(lack)
    with TemporaryDirectory(dir=folder.parent) as scratch:
        (draft := Path(scratch, "model")).mkdir()
        write_weights(draft / WEIGHTS)
        shutil.copyfile(get(TOKENIZER), draft / TOKENIZER)
        card = ModelCard(
            name,
            _digest(draft),
            _languages(get("README.md").read_text("utf-8") if "README.md" in files else "", config),
            min(settings("sentence_bert_config.json").get("max_seq_length") or _MAX_TOKENS, _MAX_TOKENS),
            bool(settings("1_Pooling/config.json").get("pooling_mode_cls_token")),
        )
        encoder = Encoder(card, draft)
        (draft / _CARD).write_text(json.dumps(asdict(card)), "utf-8")
        if _read_card(folder) is None:  # or another process was quicker
            shutil.rmtree(folder, ignore_errors=True)
            draft.rename(folder)
    return encoder


def _converter(config: Any, files: Collection[str], get: Callable[[str], Path]) -> Callable[[Path], object] | None:
    from arpent.search.meaning import bert

    if _SAFETENSORS in files and bert.can_convert(config):
        return lambda target: bert.convert(config, get(_SAFETENSORS), target)
    return None


def _languages(readme: str, config: Any) -> list[str]:
    """Reads the languages that a model's card names. With none, the size of its vocabulary tells."""
    front = (readme.startswith("---") and yaml.load(readme.split("---")[1], yaml.BaseLoader)) or {}
    named = (front.get(key, ()) for key in ("language", "language_bcp47"))
    codes = {language_code(tag) for tags in named for tag in ([tags] if isinstance(tags, str) else tags)}
    return sorted(codes - {""}) or ([] if config.get("vocab_size", 0) >= _MULTILINGUAL_VOCABULARY else ["en"])


def _signature(source: Path) -> str:
    """Names a user's folder so that a change to its files gives another name."""
    stats = ((file, (source / file).stat()) for file in _in_folder(source)[0])
    return _short_digest(repr([source.resolve(), *((file, stat.st_size, stat.st_mtime_ns) for file, stat in stats)]))


def _digest(folder: Path) -> str:
    return _short_digest(_sha256(folder / WEIGHTS) + _sha256(folder / TOKENIZER))


def _short_digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:16]


def _sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
