"""The speed of matching by meaning: `meaning.py [encoding] [query] [recall]`.

`encoding` and `recall` use the largest product that `ARPENT_HOME` has indexed by meaning. `query` uses made-up vectors.
"""

import statistics
import sys
import tempfile
import time
import tomllib
from collections.abc import Sequence
from itertools import islice
from types import SimpleNamespace

import numpy as np
import onnxruntime
from harness import HERE
from huggingface_hub import cached_assets_path
from sqlalchemy import insert
from tokenizers import Tokenizer, Truncation

from arpent.db.schema.docs import products
from arpent.db.workspace import Workspace, open_workspace
from arpent.harvests.searching.vector_index import read_passages, readiness
from arpent.harvests.store.documents import read_documents
from arpent.harvests.store.search_index import read_indexing
from arpent.search.meaning.encoder import TOKENIZER, WEIGHTS, Encoder, normalised
from arpent.search.meaning.index import Owner, build_index
from arpent.search.meaning.nearest import LoadedIndex, nearest
from arpent.search.meaning.passages import Passage, cut, led_by
from arpent.search.plain_text import plain_text

SAMPLE, BATCH = 512, 32
PASSAGES, DIMENSIONS = 500_000, 384


def largest(workspace: Workspace):
    state = readiness(workspace, standing := read_indexing(workspace.database, workspace.organisation, None))
    found = [
        (each, model, own[each.harvest_id])
        for model, own in state.ready.items()
        for each in standing
        if each.harvest_id in own
    ]
    return max(found, key=lambda each: each[2].passages, default=None) or sys.exit("First: arpent docs index")


def plain_loop(encoder: Encoder, texts: Sequence[str]) -> float:
    """Times the same model on one thread, in padded batches and in the pages' order."""
    cards = cached_assets_path("arpent", "models").glob("*/card.json")
    folder = next(card.parent for card in cards if encoder.card.digest in card.read_text())
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    session = onnxruntime.InferenceSession(folder / WEIGHTS, options)
    tokenizer, started = Tokenizer.from_file(folder / TOKENIZER).compile(), time.process_time()
    for start in range(0, len(texts), BATCH):
        cutting = Truncation(encoder.card.max_tokens)
        rows = [
            each.ids for each in tokenizer.encode_batch(texts[start : start + BATCH], padding=None, truncation=cutting)
        ]
        ids = np.array([row + [0] * (max(map(len, rows)) - len(row)) for row in rows])
        given = {"input_ids": ids, "attention_mask": (ids > 0).astype(np.int64), "token_type_ids": ids * 0}
        session.run(None, {each.name: given[each.name] for each in session.get_inputs()})
    return time.process_time() - started


def encoding(workspace: Workspace) -> None:
    product, encoder, _ = largest(workspace)
    ours = [each.text for each in read_passages(workspace.database, product, encoder)]
    pages = read_documents(workspace.database, product.harvest_id)
    plain = [led_by(page.title, piece) for page in pages for piece in cut(plain_text(page.markdown))]
    ours_some, plain_some = (list(islice(each, 0, None, max(1, len(each) // SAMPLE))) for each in (ours, plain))
    started = time.process_time()
    encoder.encode(ours_some)
    rates = {
        "arpent": (len(ours), len(ours_some) / (time.process_time() - started)),
        "the plain loop on the same passages": (len(ours), len(ours_some) / plain_loop(encoder, ours_some)),
        "the plain loop on all the text": (len(plain), len(plain_some) / plain_loop(encoder, plain_some)),
    }
    for name, (count, rate) in rates.items():
        print(f"{name}: {rate:.0f} passages a CPU-second, so {count / rate:.0f} s for {count:,}")


def recall(workspace: Workspace) -> None:
    _, encoder, index = largest(workspace)
    questions = tomllib.loads((HERE / "questions/django.toml").read_text())
    queries = encoder.encode([*questions["own_words"], *questions["manuals_words"]])
    exact = list(LoadedIndex(workspace.database, index, len(queries)).nearest(queries, 100))
    short = [nearest(workspace.database, index, query, 100) for query in queries]
    for top in (10, 100):
        pairs = zip(exact, short, strict=True)
        shared = statistics.mean(len({n[:2] for n in one[:top]} & {n[:2] for n in other[:top]}) for one, other in pairs)
        print(f"{shared / top:.1%} of the exact top {top}, for {len(queries)} queries on {index.passages:,} passages")


def query(_: Workspace) -> None:
    random = np.random.default_rng(0)

    def encode(texts: Sequence[object]):
        return normalised(random.standard_normal((len(texts), DIMENSIONS), np.float32))

    model = SimpleNamespace(card=SimpleNamespace(digest="random"), dimensions=DIMENSIONS, encode=encode)
    with tempfile.TemporaryDirectory() as home, open_workspace(home=home, database_url="") as scratch:
        scratch.database.execute(insert(products).values(id=1, organisation_id=1, key="made-up", target={}))
        passages = (Passage(number, 0, str(number)) for number in range(PASSAGES))
        index, times = build_index(scratch.database, Owner(1, product_id=1), model, "1", passages), []
        for vector in encode(range(20)):
            started = time.process_time()
            nearest(scratch.database, index, vector, 150)
            times.append(time.process_time() - started)
    print(f"a query over {PASSAGES:,} passages, on SQLite: {statistics.median(times) * 1000:.0f} ms of CPU")


if __name__ == "__main__":
    with open_workspace() as opened:
        for part in (encoding, query, recall):
            if part.__name__ in sys.argv or not sys.argv[1:]:
                part(opened)
