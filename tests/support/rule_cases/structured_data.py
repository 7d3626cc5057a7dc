"""Structured data. Its finer points are in test_structured_data.py."""

import json

from support.rule_cases import on


def product(**offer):
    item = {"@context": "https://schema.org", "@type": "Product", "name": "Tea"}
    return on(
        f'<script type="application/ld+json">{json.dumps(item | {"offers": {"@type": "Offer", **offer}})}</script>'
    )


SOUND = product(price=9.5, priceCurrency="EUR", availability="https://schema.org/InStock", priceValidUntil="2999-01-01")

CASES = {
    "structured-data-invalid": ([product(prise=9)], [SOUND]),
    "structured-data-incomplete": ([product(priceCurrency="EUR")], [SOUND]),
    "structured-data-value-invalid": ([product(price="9,50 €")], [SOUND]),
    "structured-data-misplaced": ([product(price=9, author="Tea")], [SOUND]),
    "offer-expired": ([product(price=9, priceValidUntil="2020-01-01")], [SOUND]),
}
