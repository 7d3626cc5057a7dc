"""A text in 144 bytes, to find its copies and near copies. Stored crawls depend on it: it must never change.

The bytes are a checksum of the whole text, three bands, and a sketch. The sketch holds the 64 pairs of adjacent words
that have the lowest checksums, so two texts share as much of their sketches as of their pairs. A band stands for two
of those pairs: near copies are all but sure to have one in common, so no other pages need be compared.
"""

import struct
from zlib import crc32

BANDS = 3

_SKETCH = 64
_SAMPLE = 400  # words, from the middle: it is the least likely to be template, and a long page then costs no more
_LOW = 2**30  # a quarter of the pairs are under it, which is mostly enough, and Python sorts them sooner
_LAYOUT = struct.Struct(f"<I{BANDS}I{_SKETCH}H")
_SKETCH_START = 4 + 4 * BANDS

FINGERPRINT_BYTES = _LAYOUT.size


def fingerprint(line: str, words: int | None = None) -> bytes:
    """Fingerprints words that have one space between each. A text with too few pairs gets the checksum alone."""
    text = line.encode(errors="replace")
    sample = _middle_words(text, words or text.count(b" ") + 1)
    pairs = list(map(crc32, sample[1:], map(crc32, sample)))
    low = {pair for pair in pairs if pair < _LOW}
    lowest = sorted(low if len(low) >= _SKETCH else set(pairs))[:_SKETCH]
    if len(lowest) < _SKETCH:
        return crc32(text).to_bytes(4, "little")
    bands = (sum([pair for pair in lowest[:24] if pair % BANDS == band][:2]) % 2**32 for band in range(BANDS))
    return _LAYOUT.pack(crc32(text), *bands, *[pair & 0xFFFF for pair in lowest])


def _middle_words(text: bytes, words: int) -> list[bytes]:
    """Gives the sample of words. Most of a long page is left unsplit, since an object for each word is what costs."""
    start = max(0, words - _SAMPLE) // 2
    if not start:
        return text.split()
    offset = len(text) * start // (2 * start + 2 * _SAMPLE)
    while (skipped := start - text.count(b" ", 0, offset)) < 1:
        offset = offset * 7 // 8
    return text[offset:].split(b" ", skipped + _SAMPLE)[skipped:-1]


def band_of(mark: bytes, band: int) -> int:
    return int.from_bytes(mark[4 + 4 * band : 8 + 4 * band])


def shared_percent(one: bytes, other: bytes) -> int:
    ours, theirs = (memoryview(mark)[_SKETCH_START:].cast("H") for mark in (one, other))
    return 100 * len(set(ours).intersection(theirs)) // _SKETCH
