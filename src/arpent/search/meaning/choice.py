"""Chooses the embedding model for a body of pages, and loads it once for the process."""

import threading
from collections.abc import Mapping
from importlib.util import find_spec
from typing import TYPE_CHECKING

from arpent.core.errors import ArpentError
from arpent.core.messages import Message
from arpent.core.progress import OnProgress

if TYPE_CHECKING:
    from arpent.search.meaning.encoder import Encoder

ENGLISH_MODEL = "Xenova/all-MiniLM-L6-v2"
MULTILINGUAL_MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"

_FOREIGN_SHARE = 0.1  # of the pages, from which the multilingual model is worth its size and its weaker English
_LIBRARIES = ("huggingface_hub", "numpy", "onnx", "onnxruntime", "safetensors", "tokenizers", "usearch")
_loaded: dict[str, "Encoder"] = {}
_loading = threading.Lock()


class NoModel(ArpentError):
    """No embedding model can be used, so words alone must do. Its message says why."""


class NotFetched(NoModel):
    """The model is not on this machine, and the hub was not to be asked."""


def model_for(setting: str | None, languages: Mapping[str, int]) -> str:
    """Names the model to use, given `ARPENT_EMBEDDINGS` and the count of pages by language code ("" if unknown)."""
    if setting is not None:
        _check_on(setting)
        return setting
    foreign = sum(count for language, count in languages.items() if language not in ("", "en"))
    return MULTILINGUAL_MODEL if foreign > _FOREIGN_SHARE * sum(languages.values()) else ENGLISH_MODEL


def check_usable(setting: str | None) -> None:
    """Raises `NoModel` if no model can be used, whatever the pages."""
    _check_on(setting)
    if not all(map(find_spec, _LIBRARIES)):
        raise NoModel(Message("Matching by meaning needs the extra arpent[meaning], which is not installed."))


def _check_on(setting: str | None) -> None:
    if setting and setting.strip().lower() == "off":
        raise NoModel(Message("Matching by meaning is turned off."))


def load_model(
    name: str, *, fetch: bool, on_progress: OnProgress = lambda progress: None, after_slow_failure: bool = True
) -> "Encoder":
    """Gives a model by its name on the hub or its folder, or raises `NoModel`. Only with `fetch` is the hub asked.

    Without `after_slow_failure`, a fetch that lately took long to fail is not tried again, and its error is raised.
    """
    if name not in _loaded:
        check_usable(None)
        from arpent.search.meaning.model_files import open_model

        encoder = open_model(name, fetch=fetch, on_progress=on_progress, after_slow_failure=after_slow_failure)
        with _loading:  # not around the download, which would hold up a search that only wants words meanwhile
            _loaded.setdefault(name, encoder)
    return _loaded[name]
