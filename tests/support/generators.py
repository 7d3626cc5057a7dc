"""Sites that real generators build at test time, from the sources in `tests/real/source`."""

import mimetypes
import subprocess
import sys
from pathlib import Path
from urllib.parse import unquote

from support.web import Answer

SOURCE = Path(__file__).parent.parent / "real" / "source"
COMMANDS = {
    "mkdocs": "mkdocs build --quiet --site-dir",
    "sphinx": "sphinx --quiet --builder html .",
}


def build(generator, into):
    command = [sys.executable, "-m", *COMMANDS[generator].split(), str(into)]
    subprocess.run(command, cwd=SOURCE / generator, check=True, capture_output=True)
    return into


def serve_folder(site, folder, prefix="/"):
    """Makes the site answer with the folder's files, as a static host does."""

    def answer(request):
        path = unquote(request.path.partition("?")[0])
        file = folder / (path.removeprefix(prefix) + "index.html" * path.endswith("/"))
        if path.startswith(prefix) and file.is_relative_to(folder) and file.is_file():
            return Answer(file.read_bytes(), type=mimetypes.guess_type(file)[0] or "application/octet-stream")
        return None

    site.fallback = answer
    return site
