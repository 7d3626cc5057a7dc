import itertools
import random

import pytest

from arpent.core.urls import url_key
from arpent.crawler.frontier import Frontier

SITE = "https://a.test"
WORDS = ["".join(letters) for letters in itertools.product("abcdefgh", repeat=2)]


def walk(frontier, links_of, stop_after=None):
    visited = []
    while len(visited) != stop_after and (place := frontier.next() or (frontier.release() and frontier.next())):
        visited.append(place.url.removeprefix(SITE))
        urls = (SITE + path for path in links_of(visited[-1]))
        frontier.add_links(url for url in urls if url_key(url) not in frontier.keys)
    return visited


def seeded(cap):
    frontier = Frontier(cap)
    frontier.add(f"{SITE}/")
    return frontier


@pytest.mark.parametrize(("count", "truncated"), [(100, False), (101, True)])
def test_the_cap_cuts_only_when_there_is_more(count, truncated):
    paths = ["/", *(f"/item/{n}" for n in range(1, count))]
    frontier = seeded(100)
    assert (walk(frontier, lambda path: paths), frontier.truncated) == (paths[:100], truncated)


def test_listed_pages_are_never_held_back():
    frontier, paths = Frontier(50), [*(f"/item/{n}" for n in range(49)), "/last"]
    for path in paths:
        frontier.add(SITE + path, listed=True)
    assert walk(frontier, lambda path: ["/linked"]) == paths


@pytest.mark.parametrize(
    "trap",
    [
        lambda path, n: f"/calendar/{2000 + n}/{n % 12}",
        lambda path, n: f"/cart?session={n:x}k",
        lambda path, n: f"/cart;jsessionid={n:x}",
        lambda path, n: f"/{n:08x}/cart",
        lambda path, n: f"{path.rstrip('/')}/{'xyz'[n % 3]}",
    ],
    ids=["calendar", "session", "path parameter", "session in the path", "growing path"],
)
def test_an_endless_space_does_not_crowd_out_real_pages(trap):
    real, numbers = ["/", *(f"/{word}" for word in WORDS)], itertools.count()
    following = dict(itertools.pairwise(real))

    def links_of(path):
        endless = [trap(path, next(numbers)) for _ in range(3)] if path == "/" or path not in real else []
        return [*endless, following.get(path, "/")]

    frontier = seeded(200)
    visited = walk(frontier, links_of)
    assert set(real) <= set(visited) and len(visited) == 200 and frontier.truncated


FLOOD = [f"/tag/{''.join(letters)}" for letters in itertools.product("abcdefg", repeat=4)]


def flooded(path):
    """A chain of real pages, the last of which the flood names too."""
    chain = ["/", *(f"/{word}" for word in WORDS), *(f"/item/{n}" for n in range(30))]
    if path == "/tags":
        return [*FLOOD, chain[-1], "/only-from-here"]
    return ["/tags", *chain[chain.index(path) + 1 :][:2]] if path in chain else []


def test_a_flood_of_links_takes_only_the_places_that_are_left():
    frontier = seeded(100)
    visited = walk(frontier, flooded)
    assert visited[95:] == ["/item/29", FLOOD[0], "/only-from-here", *FLOOD[1:3]] and frontier.truncated


def test_a_flood_is_visited_whole_if_it_fits():
    frontier = seeded(2498)
    assert (len(set(walk(frontier, flooded))), frontier.truncated) == (2498, False)


@pytest.mark.parametrize("stop", [2, 50, 96, 97, 130])
def test_a_flooded_frontier_is_restored(stop):
    first, second = seeded(200), Frontier(200)
    before = walk(first, flooded, stop_after=stop)
    second.restore(sorted(first.changes(), key=lambda place: place.found), stop, truncated=first.truncated)
    assert before + walk(second, flooded) == walk(seeded(200), flooded)


def test_a_restored_frontier_goes_on_as_the_first_would_have():
    def links_of(path):
        chance = random.Random(f"{seed}{path}")
        return [f"/{chance.choice('abc')}/{chance.randrange(120)}" for _ in range(chance.randrange(1, 9))]

    for seed in range(60):
        chance = random.Random(seed)
        cap = chance.randrange(30, 300)
        whole, first, second = seeded(cap), seeded(cap), Frontier(cap)
        expected = walk(whole, links_of)
        before = walk(first, links_of, stop_after=chance.randrange(len(expected)))
        second.restore(sorted(first.changes(), key=lambda place: place.found), len(before), truncated=first.truncated)
        assert (before + walk(second, links_of), second.truncated) == (expected, whole.truncated)


def test_a_flood_on_the_home_page_leaves_room_for_the_pages_behind_its_menu():
    menu, posts = ["/guide", "/about"], [f"/post/{n}" for n in range(12)]
    behind = [f"/guide/{word}" for word in WORDS[:32]]
    links = {"/": [*(f"/t/{n}" for n in range(20_000)), *menu, *posts], "/guide": behind}
    assert {*menu, *posts, *behind} <= set(walk(seeded(50), lambda path: links.get(path, [])))


@pytest.mark.parametrize("branches", [1, 3])
def test_a_large_index_takes_turns_with_an_endless_calendar(branches):
    links = {"/": ["/index", "/day/0"], "/index": [f"/item/{n}" for n in range(6000)]}

    def links_of(path):
        if path.startswith("/day/"):
            return [f"/day/{int(path[5:]) * branches + n + 1}" for n in range(branches)]
        return links.get(path, [])

    assert sum(path.startswith("/item/") for path in walk(seeded(5000), links_of)) >= 500


def test_a_flood_waits_for_a_large_catalogue():
    items = [f"/item/{n}" for n in range(4900)]
    links = {"/": ["/tags", *(f"/shelf/{n}" for n in range(49))], "/tags": [f"/t/{n}" for n in range(20_000)]}
    links |= {f"/shelf/{n}": items[n::49] for n in range(49)}
    assert set(items) <= set(walk(seeded(5000), lambda path: links.get(path, [])))
