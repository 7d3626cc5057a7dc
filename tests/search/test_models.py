"""Getting a model: from a folder, from a hub on loopback, and when either is damaged."""

import hashlib
import json
import math
import os

import numpy as np
import pytest
from safetensors.numpy import save_file
from support.web import Answer

from arpent.search.meaning.choice import ENGLISH_MODEL, MULTILINGUAL_MODEL, NoModel, load_model, model_for

WORDS = ["[UNK]", "a", "kettle", "boils", "water"]
SIZE, INNER, HEADS = 32, 64, 2
CONFIG = {"model_type": "bert", "hidden_act": "gelu", "hidden_size": SIZE, "layer_norm_eps": 1e-12}
TOKENIZER = {
    "version": "1.0",
    "pre_tokenizer": {"type": "Whitespace"},
    "model": {"type": "WordLevel", "vocab": {word: at for at, word in enumerate(WORDS)}, "unk_token": "[UNK]"},
}


def random_weights(seed):
    layer = "encoder.layer.0."
    matrices = {f"attention.self.{part}": (SIZE, SIZE) for part in ("query", "key", "value")}
    matrices |= {"attention.output.dense": (SIZE, SIZE), "intermediate.dense": (INNER, SIZE)}
    matrices |= {"output.dense": (SIZE, INNER), "attention.output.LayerNorm": (SIZE,), "output.LayerNorm": (SIZE,)}
    parts = {layer + name: shape for name, shape in matrices.items()} | {"embeddings.LayerNorm": (SIZE,)}
    shapes = {f"{name}.weight": shape for name, shape in parts.items()}
    shapes |= {f"{name}.bias": shape[:1] for name, shape in parts.items()}
    for table, rows in {"word": len(WORDS), "position": 256, "token_type": 2}.items():
        shapes[f"embeddings.{table}_embeddings.weight"] = (rows, SIZE)
    random = np.random.default_rng(seed)
    made = {name: random.normal(0, 0.2, shape).astype(np.float32) for name, shape in shapes.items()}
    return {name: value + name.endswith("LayerNorm.weight") for name, value in made.items()}


def bert_by_the_paper(weights, ids):
    def dense(x, name):
        return x @ weights[f"encoder.layer.0.{name}.weight"].T + weights[f"encoder.layer.0.{name}.bias"]

    def norm(x, name):
        centred = x - x.mean(1, keepdims=True)
        return (
            centred / x.std(1, keepdims=True) * weights[f"{name}.LayerNorm.weight"] + weights[f"{name}.LayerNorm.bias"]
        )

    word, place, segment = (weights[f"embeddings.{t}_embeddings.weight"] for t in ("word", "position", "token_type"))
    x = norm(word[ids] + place[: len(ids)] + segment[0], "embeddings")
    heads = zip(*(np.hsplit(dense(x, f"attention.self.{p}"), HEADS) for p in ("query", "key", "value")), strict=True)
    scores = [(np.exp(q @ k.T / math.sqrt(SIZE / HEADS)), v) for q, k, v in heads]
    attended = np.hstack([s / s.sum(1, keepdims=True) @ v for s, v in scores])
    x = norm(x + dense(attended, "attention.output.dense"), "encoder.layer.0.attention.output")
    inner = dense(x, "intermediate.dense")
    inner *= (1 + np.vectorize(math.erf)(inner / math.sqrt(2))) / 2
    mean = norm(x + dense(inner, "output.dense"), "encoder.layer.0.output").mean(0)
    return mean / np.linalg.norm(mean)


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """A tiny model, published as weights alone."""
    monkeypatch.setattr("arpent.search.meaning.model_files.cached_assets_path", lambda *_: tmp_path / "cache")
    monkeypatch.setattr("arpent.search.meaning.choice._loaded", {})
    (tmp_path / "cache").mkdir()
    (folder := tmp_path / "model").mkdir()
    save_file(random_weights(0), folder / "model.safetensors")
    (folder / "config.json").write_text(json.dumps(CONFIG | {"num_hidden_layers": 1, "num_attention_heads": HEADS}))
    (folder / "tokenizer.json").write_text(json.dumps(TOKENIZER))
    (folder / "README.md").write_text("---\nlanguage: [fr, no]\n---\n")
    return folder


def test_weights_alone_are_converted_and_give_what_bert_gives(folder, monkeypatch):
    monkeypatch.setattr("arpent.search.meaning.bert._ROWS", 3)
    encoder = load_model(str(folder), fetch=False)
    short, long = encoder.encode(["water", "a kettle boils water"])
    assert long @ bert_by_the_paper(random_weights(0), [1, 2, 3, 4]) > 0.999 > long @ short
    assert [encoder.knows(language) for language in ("fr", "no", "en", "")] == [True, True, False, True]


def test_other_weights_in_the_same_folder_are_another_model(folder, monkeypatch):
    first = load_model(str(folder), fetch=False).card.digest
    save_file(random_weights(1), folder / "model.safetensors")
    monkeypatch.setattr("arpent.search.meaning.choice._loaded", {})
    assert load_model(str(folder), fetch=False).card.digest != first


@pytest.mark.parametrize("file", ["model.safetensors", "tokenizer.json", "config.json"])
def test_a_damaged_or_missing_file_is_named_as_no_model(folder, file):
    (folder / file).write_bytes((folder / file).read_bytes()[:40])
    with pytest.raises(NoModel, match="cannot be used"):
        load_model(str(folder), fetch=False)
    (folder / file).unlink()
    with pytest.raises(NoModel, match="is not a sentence model"):
        load_model(str(folder), fetch=False)


def test_a_model_is_fetched_once_and_again_only_if_damaged(folder, site, arpent, tmp_path, monkeypatch):
    commit, files = "c" * 40, {file.name: file.read_bytes() for file in folder.iterdir()}
    digests = {name: hashlib.sha256(body).hexdigest() for name, body in files.items()}
    listed = [
        {"rfilename": name, "lfs": {"sha256": digests[name], "size": len(files[name]), "pointerSize": 1}}
        for name in files
    ]
    site["/api/models/acme/tiny"] = Answer(json.dumps({"id": "acme/tiny", "sha": commit, "siblings": listed}))
    for name, body in files.items():
        site[f"/acme/tiny/resolve/{commit}/{name}"] = Answer(
            body, headers={"ETag": digests[name], "X-Repo-Commit": commit}
        )
    weights = site[f"/acme/tiny/resolve/{commit}/model.safetensors"]
    environment = os.environ | {"HF_ENDPOINT": site.url, "HF_HOME": str(tmp_path / "hub")}
    environment["ARPENT_EMBEDDINGS"] = "acme/tiny"

    weights.body = weights.body[:-1] + b"!"
    damaged = arpent.process("embeddings", "fetch", env=environment)
    assert damaged.code == 2 and "was damaged" in damaged.err
    weights.body = files["model.safetensors"]
    assert arpent.process("embeddings", "fetch", env=environment).out == "acme/tiny is ready.\n"

    (cached,) = (tmp_path / "hub").rglob("*.onnx")
    monkeypatch.setattr("arpent.search.meaning.model_files.cached_assets_path", lambda *_: cached.parents[1])
    assert load_model("acme/tiny", fetch=False).dimensions == SIZE
    cached.write_bytes(cached.read_bytes()[:-1])
    monkeypatch.setattr("arpent.search.meaning.choice._loaded", {})
    with pytest.raises(NoModel, match="has not been fetched"):
        load_model("acme/tiny", fetch=False)
    with pytest.raises(NoModel, match="could not be downloaded"):  # the hub of this process is a closed port
        load_model("acme/tiny", fetch=True)


def test_the_model_follows_the_languages_of_the_pages():
    assert model_for(None, {}) == model_for(None, {"en": 50, "": 45, "fr": 5}) == ENGLISH_MODEL
    assert model_for(None, {"en": 70, "fr": 30}) == MULTILINGUAL_MODEL
    assert model_for("acme/tiny", {"fr": 1}) == "acme/tiny"
    with pytest.raises(NoModel, match="turned off"):
        model_for("Off", {})
