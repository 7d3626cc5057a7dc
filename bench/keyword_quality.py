"""Scores keyword mapping on a real manual, with the model and by words alone.

    python bench/keyword_quality.py FOLDER bench/keywords/NAME.tsv

The manual is served on loopback without its canonical links, which name its public address.
"""

import os
import re
import sys
import threading
from collections import Counter
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from tempfile import TemporaryDirectory

from arpent.audits.actions.audit import audit
from arpent.audits.options import AuditOptions
from arpent.db.workspace import open_workspace
from arpent.keywords.actions.keywords import index_site, list_keywords
from arpent.keywords.actions.uploads import upload_keywords
from arpent.keywords.models.results import KeywordFilter

CANONICAL = re.compile(rb'<link[^>]*rel="canonical"[^>]*>')


class Manual(SimpleHTTPRequestHandler):
    def copyfile(self, source, output):
        output.write(CANONICAL.sub(lambda link: b" " * len(link[0]), source.read()))

    def log_message(self, *arguments):
        pass


def score(name, keywords, labels):
    counts = Counter()
    for keyword in keywords:
        page, pattern = keyword.target_url or keyword.likely_url, labels[keyword.keyword]
        if pattern == "none":
            outcome = "true gaps kept" if keyword.coverage == "gap" else "true gaps lost"
        else:
            outcome = "false gaps" if not page else "fitting" if re.search(pattern, page) else "other page"
        counts[outcome] += 1
        if outcome not in ("fitting", "true gaps kept"):
            print(f"  {outcome}: {keyword.keyword} -> {page or keyword.coverage}")
    print(f"{name}: {dict(sorted(counts.items()))}")


def main(folder, file):
    labels = dict(line.split("\t") for line in Path(file).read_text("utf-8").splitlines() if not line.startswith("#"))
    with (
        ThreadingHTTPServer(("127.0.0.1", 0), partial(Manual, directory=folder)) as server,
        TemporaryDirectory() as home,
    ):
        threading.Thread(target=server.serve_forever, daemon=True).start()
        site, os.environ["ARPENT_HOME"] = f"http://127.0.0.1:{server.server_port}", home
        with open_workspace() as workspace:
            audit(workspace, site, AuditOptions(resources=False))
            upload_keywords(workspace, site, "\n".join(["Keyword", *labels]).encode(), "keywords.txt")
            score("Words alone", list_keywords(workspace, site, KeywordFilter()), labels)
            index_site(workspace, site, lambda progress: None)
            score("With the model", list_keywords(workspace, site, KeywordFilter()), labels)


if __name__ == "__main__":
    main(*sys.argv[1:])
