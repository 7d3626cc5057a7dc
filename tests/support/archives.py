"""A repository's archive, as GitHub and GitLab pack it."""

import io
import tarfile


def archive(files, links=()):
    """From each path to its text. `links` are (path, target) pairs. A path that starts with `/` is packed as it is."""
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w:gz") as tar:
        for path, text in files.items():
            entry = tarfile.TarInfo(path if path.startswith("/") else f"pump-0a1b2c/{path}")
            entry.size = len(text.encode())
            tar.addfile(entry, io.BytesIO(text.encode()))
        for path, target in links:
            entry = tarfile.TarInfo(f"pump-0a1b2c/{path}")
            entry.type, entry.linkname = tarfile.SYMTYPE, str(target)
            tar.addfile(entry)
    return packed.getvalue()
