"""Puts the cosines of any model on one scale, since a cosine of 0.8 is close for one model and far for another."""

from functools import cache
from typing import NamedTuple

import numpy as np

from arpent.search.meaning.choice import ENGLISH_MODEL
from arpent.search.meaning.encoder import Encoder


class Scale(NamedTuple):
    far: float  # the usual cosine of a query with the nearest of some passages on other subjects
    close: float  # and with a passage on its own

    def closeness(self, cosine: float) -> float:
        """Gives about 0 for another subject, and about 1 for the same."""
        return (cosine - self.far) / max(self.close - self.far, 0.01)


_MEASURED = {ENGLISH_MODEL: Scale(0.2, 0.6)}

# Queries, each with a passage that answers it in other words.
_PROBES = {
    "fix flat bike tyre": "Mending a puncture. Take the wheel off, find the hole in the inner tube and patch it.",
    "cheap flights rome": "Low fares to Italy. Book early to fly to the capital for less.",
    "baby won't sleep": "Settling your newborn at night. A calm bedtime routine helps infants drift off.",
    "reset password": "Locked out of your account? We email you a link to choose new login details.",
    "grow tomatoes": "Tomato plants. Sow the seeds indoors in March, and water the vines every day.",
    "mortgage rates": "Home loans. Compare fixed and variable interest before you borrow to buy a house.",
    "sore throat remedy": "Pharyngitis. Warm drinks, honey and rest ease the pain of swallowing.",
    "running shoes women": "Ladies' trainers. Light, cushioned footwear for jogging on road and trail.",
    "sort a list": "Ordering items. The function arranges the elements of an array from smallest to largest.",
    "leaking tap": "Dripping faucets. Turn off the water and replace the worn washer.",
    "dog training": "Puppy classes. Teach your pet to sit, stay and walk on a lead.",
    "bread recipe": "A simple loaf. Knead flour, yeast and water, let the dough rise, and bake.",
}


@cache
def scale_of(encoder: Encoder) -> Scale:
    return _MEASURED.get(encoder.card.name) or probed_scale(encoder)


def probed_scale(encoder: Encoder) -> Scale:
    """Measures a model on pairs whose answer is known."""
    cosines = encoder.encode(list(_PROBES)) @ encoder.encode(list(_PROBES.values())).T
    others = np.where(np.eye(len(cosines), dtype=bool), -1, cosines)
    return Scale(float(others.max(axis=1).mean()), float(cosines.diagonal().mean()))
