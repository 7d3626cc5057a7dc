import random

from arpent.html.fingerprints import fingerprint


def test_stored_fingerprints_never_change():
    assert fingerprint("three short words").hex() == "7482c359"
    assert (
        fingerprint(" ".join(f"é{number}" for number in range(1000)))[:20].hex()
        == "e8f077e9e71145019b521004e9e6d50035a2f6f0"
    )


def test_a_long_text_is_sketched_by_its_middle_400_words_however_long_each_is():
    chance = random.Random(1)
    for _ in range(200):
        lengths = sorted(
            (chance.choice((1, 2, 60)) for _ in range(chance.randint(400, 1500))), reverse=chance.random() < 0.5
        )
        words = [f"{number}{'x' * length}" for number, length in enumerate(lengths)]
        start = (len(words) - 400) // 2
        assert fingerprint(" ".join(words))[4:] == fingerprint(" ".join(words[start : start + 400]))[4:]
