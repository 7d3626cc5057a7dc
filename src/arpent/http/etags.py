"""How an ETag is sent back in a conditional request."""

import re

_OF_A_CODING = re.compile(r'-(?:gzip|br)"$')


def if_none_match(etag: str) -> str:
    """Also names the file's own tag, since Apache adds to the tag of what it compresses, and then does not know it."""
    own = _OF_A_CODING.sub('"', etag)
    return etag if own == etag else f"{etag}, {own}"
