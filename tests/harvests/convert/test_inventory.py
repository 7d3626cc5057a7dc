import random

from arpent.harvests.convert.inventory import Inventory
from arpent.html.elements import parse

TAGS = ("div", "span", "sup", "dl", "button", "aside")
CLASSES = ("note", "Tabs", "a-b")


def some_markup(chance, depth=3):
    tag, names = chance.choice(TAGS), " ".join(chance.sample(CLASSES, chance.choice((0, 0, 0, 1, 2))))
    inner = "".join(some_markup(chance, depth - 1) for _ in range(chance.randrange(3) if depth else 0))
    return f'<{tag} class="{names}" title="sup, .note">{inner}</{tag}>'


def some_selector(chance, depth=2):
    def compound():
        parts = [f".{chance.choice(CLASSES).lower()}", ".Tabs", '[title="sup, .note"]', ":nth-of-type(1)", "", ""]
        if depth:
            parts += [f":{name}({some_selector(chance, depth - 1)})" for name in ("is", "not")]
            parts += [f":has(> {chance.choice(TAGS)})"]
        return chance.choice((*TAGS, "*", "*")) + chance.choice(parts)

    def choice():
        return chance.choice((" ", " > ", " + ")).join(compound() for _ in range(chance.randint(1, 2)))

    return ", ".join(choice() for _ in range(chance.randint(1, 3)))


def test_a_search_finds_what_it_would_without_the_inventory():
    chance, found = random.Random(1), 0
    for _ in range(300):
        tree = parse(chance.choice(("", "<!doctype html>")) + some_markup(chance))
        selector = some_selector(chance)
        assert Inventory(tree).select(tree, selector) == tree.select(selector), selector
        found += bool(tree.select(selector))
    assert 50 < found < 250
