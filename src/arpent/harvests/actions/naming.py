"""Which stored products a user's words name, and which of their editions."""

from collections.abc import Callable, Iterable, Sequence
from difflib import get_close_matches

from arpent.core.demo import DEMO_VENDORS
from arpent.core.errors import InputError, NotFoundError
from arpent.core.messages import CommandHint, Message, sentences
from arpent.db.workspace import Workspace
from arpent.harvests.models.editions import ANY_EDITION, Edition
from arpent.harvests.models.products import Target
from arpent.harvests.store.identities import Product, known_products

_CHOICES = 10
_NEAREST = 3


def named_products(
    workspace: Workspace, words: Iterable[str], edition: Edition = ANY_EDITION, *, by_key_first: bool = True
) -> list[Target]:
    """Gives the one edition that each word names, for an action that changes it. A word that fits several is refused.

    With `by_key_first`, a word that is one product's key names it, whatever else it fits. `KEY/` always does.
    """
    known, found = known_products(workspace.database, workspace.organisation), []
    by_key = {product.target.key: product for product in known}
    for word in words:
        keyed = by_key.get(word.removesuffix("/") if by_key_first or word.endswith("/") else "")
        fitting = [keyed] if keyed else _fitting(known, word)
        if edition:
            editions = _with_other_editions(known, word, fitting)
            as_asked = [each for each in editions if each.target.edition == edition.identity]
            fitting = as_asked or _in_edition(editions, edition, word)
        elif by_key_first:  # an edition that was never found must not make the name ambiguous
            fitting = [each for each in fitting if each.has_pages] or fitting
        if len(fitting) > 1:
            raise _ambiguous(word, fitting)
        found.append(fitting[0].target)
    return list(dict.fromkeys(found))


def named_editions(workspace: Workspace, words: Iterable[str], edition: Edition = ANY_EDITION) -> list[Target]:
    """Gives all the editions that each word names, for an action that only reads them."""
    known, found = known_products(workspace.database, workspace.organisation), []
    by_key = {product.target.key: product for product in known}
    for word in words:
        keyed = by_key.get(word.removesuffix("/"))
        editions = _with_other_editions(known, word, [keyed] if keyed else _fitting(known, word))
        with_pages = [each for each in editions if each.has_pages]
        found += [each.target for each in _in_edition(with_pages or editions, edition, word)]
    return list(dict.fromkeys(found))


def keys_in_edition(workspace: Workspace, keys: Iterable[str], edition: Edition) -> list[str]:
    """Keeps the products that are in that edition. If none is, the error names the editions that there are."""
    known = {each.target.key: each for each in known_products(workspace.database, workspace.organisation)}
    chosen = [known[key] for key in keys if key in known]
    return [each.target.key for each in _in_edition(chosen, edition, None)] if chosen else []


def _with_other_editions(known: Sequence[Product], word: str, fitting: list[Product]) -> list[Product]:
    """Adds the products at the same place, unless the word is the key of one edition, as `acme.com-fr` is."""
    target = fitting[0].target
    is_own_key = word == f"{target.key}/" or (word == target.key and word.endswith(f"-{target.edition_name}"))
    return fitting if is_own_key or not target.place else [each for each in known if each.target.place == target.place]


def _in_edition(products: list[Product], edition: Edition, word: str | None) -> list[Product]:
    stored = [each for each in products if each.has_pages]
    as_asked = [each for each in stored if edition.version and each.target.edition == edition.identity]
    if (
        found := products
        if not edition
        else [each for each in stored if each in as_asked or edition.admits(each.saved)]
    ):
        return found
    asked, others = str(edition), ", ".join(dict.fromkeys(str(each.saved) for each in stored if each.saved))
    if word is None:
        lack = Message("No product is stored in the edition {edition}.", edition=asked)
    else:
        lack = Message("{word} is not stored in the edition {edition}.", word=repr(word), edition=asked)
    raise NotFoundError(sentences(lack, Message("Stored editions: {editions}.", editions=others) if others else ""))


def _fitting(stored: Sequence[Product], word: str) -> list[Product]:
    """Finds one place's products: by the name as typed; else by place or any spelling; else by a domain's start."""
    from arpent.harvests.vendor.targets import read_target

    wanted, folded = read_target(word), word.casefold()
    named = {product.target.key for product in stored if product.name in (wanted.key, folded)}
    tests: list[Callable[[Target], bool]] = [
        lambda each: not wanted.place and each.product.casefold() == folded,
        lambda each: (
            each.key in (wanted.key, folded, *named)
            or (each.place == wanted.place if wanted.place else read_target(each.product).key == wanted.key)
        ),
        lambda each: (each.place or each.key).startswith(f"{wanted.key}."),
    ]
    for test in tests:
        fitting = [each for each in stored if test(each.target)]
        fitting = [each for each in fitting if each.target.key not in DEMO_VENDORS] or fitting
        if len({each.target.place or each.target.key for each in fitting}) > 1:
            raise _ambiguous(word, fitting)
        if fitting:
            return fitting
    near = ", ".join(_nearest(folded, [each.target for each in stored]))
    message = Message("No product named {word} has been resolved.", word=repr(word))
    hint = Message("Did you mean {name}?", name=near) if near else ""
    raise NotFoundError(sentences(message, hint, CommandHint("`arpent docs status` lists them.")))


def _nearest(word: str, known: Sequence[Target]) -> list[str]:
    """Compares with each part of a name too, so that `flsk` finds `flask.palletsprojects.com`."""
    spellings: dict[str, list[str]] = {}
    for each in known:
        whole = each.product.casefold()
        parts = "".join(letter if letter.isalnum() else " " for letter in f"{whole} {each.place or ''}").split()
        for spelling in (whole, *(part for part in parts if len(part) > 3 and part not in ("http", "https", "docs"))):
            spellings.setdefault(spelling, []).append(each.product)
    close = [
        *get_close_matches(word, spellings, _NEAREST),
        *(each for each in spellings if each in word or word in each),
    ]
    return list(dict.fromkeys(name for spelling in close for name in spellings[spelling]))[:_NEAREST]


def _ambiguous(word: str, fitting: Sequence[Product]) -> InputError:
    choices = ", ".join(_choice(each.target) for each in fitting[:_CHOICES])
    said = Message("{word} fits several products. Give one of these: {choices}", word=repr(word), choices=choices)
    return InputError(said)


def _choice(product: Target) -> str:
    return f"{product.key}/ ({', '.join(filter(None, (product.place or product.product, *product.edition)))})"
