"""The learned map in a run: which lesson to start from, and what to write once a crawl has confirmed it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from hashlib import sha256

from arpent.core.messages import Message
from arpent.core.sites import read_site
from arpent.core.urls import normalise, origin_of
from arpent.db.database import Database
from arpent.harvests.crawl.root_harvest import RootHarvest
from arpent.harvests.locate.hints import names_vendor
from arpent.harvests.locate.leads import EntryPage, Seed
from arpent.harvests.locate.roots import Vendor
from arpent.harvests.models.lessons import Lesson, Pattern
from arpent.harvests.models.products import Target
from arpent.harvests.platforms.patterns import LEARNED, LINKS, relative
from arpent.harvests.store.lessons import change_lesson, find_lesson, read_lessons, save_lessons


@dataclass(frozen=True, slots=True)
class KnownLessons:
    """What the map holds for one product."""

    database: Database
    organisation: int
    key: str
    lesson: Lesson | None
    platforms: Sequence[Lesson]

    def knows(self, roots: Sequence[RootHarvest]) -> bool:
        return self.lesson is not None and set(map(_remembered, roots)) <= set(self.lesson.doc_root)

    def note(self, key: str, *, held: bool) -> None:
        change_lesson(self.database, self.organisation, key, Lesson.hit if held else Lesson.missed)

    def learn_vendor(
        self, roots: Sequence[RootHarvest], domain: str | None, manifest: str | None, *, by_agent: bool
    ) -> None:
        entries: dict[str, str] = {}
        patterns: dict[str, tuple[Pattern, ...]] = {}
        for each in roots:
            root, seed = _remembered(each), each.entry.seed
            is_further_way_in = entries.setdefault(root, seed.url) != seed.url
            start = [Pattern(path=relative(seed.url, each.root)[:500], format=LINKS)] if is_further_way_in else []
            if own := tuple(dict.fromkeys((*patterns.get(root, ()), *seed.patterns, *start))):
                patterns[root] = own[:20]
        lesson = Lesson(
            key=self.key,
            doc_root=tuple(entries)[:200],
            entries={root: url for root, url in entries.items() if url != root},
            patterns=patterns,
            manifest=manifest,
            domain=domain,
            catch_all=any(each.catch_all for each in roots),
            source="agent" if by_agent else "deterministic",
        )
        save_lessons(self.database, self.organisation, [lesson])

    def taught(self, harvest: RootHarvest) -> bool:
        """Whether the root owes its pages to what the agent learned of its platform from another vendor."""
        return any(
            each.source == "agent" and _holds(each, harvest)
            for each in matching_lessons(self.platforms, harvest.entry)
            if each.pattern and (each.pattern.format != LINKS or harvest.entry.seed.source == "agent")
        )

    def learn_from_agent(self, harvest: RootHarvest, vendor: Vendor) -> None:
        """The platform's lesson. A mark that names the vendor, or that its marketing carries too, is no platform's."""
        marks = [mark for mark in harvest.entry.marks if not names_vendor(mark.partition(":")[2], vendor.label)]
        marks = [mark for mark in marks if not (vendor.home and mark in vendor.home.marks)]
        pattern = next(iter(harvest.entry.seed.patterns), Pattern(path="./", format=LINKS))
        written = f"{pattern.path} {pattern.template} {pattern.urls_at}"
        if not pattern.is_relative or names_vendor(written, vendor.label) or re.search(r"\?\S*\d", pattern.path):
            pattern = Pattern(path="./", format=LINKS)  # a host, a name or an id is this vendor's alone
        if not marks:
            return
        key = f"platform:{'-'.join(marks[0].partition(':')[2].split())}"
        if any(each.key == key and each.pattern != pattern and not each.stale for each in self.platforms):
            key += f"-{sha256(pattern.model_dump_json().encode()).hexdigest()[:6]}"
        manifest = None if pattern.format == LINKS else pattern.format
        lesson = Lesson(key=key, fingerprint=marks[0], pattern=pattern, manifest=manifest, source="agent")
        save_lessons(self.database, self.organisation, [lesson])

    def learn_platform(self, harvest: RootHarvest, enough: int) -> None:
        """Count a hit or a miss for each lesson that the root matched; with none that held, write one."""
        marks, held = harvest.entry.marks, False
        for lesson in matching_lessons(self.platforms, harvest.entry):
            hit = _holds(lesson, harvest)
            self.note(lesson.key, held=hit)
            held |= hit and lesson.pattern is not None and lesson.pattern.format != LINKS
        source, count = next(iter(harvest.sources.most_common(1)), (None, 0))
        if held or source is None or count < enough or not marks or source.name == LEARNED:
            return
        kind, _, name = marks[0].partition(":")
        path = source.url.removeprefix(harvest.root if source.url.startswith(harvest.root) else origin_of(harvest.root))
        taken = any(each.key == f"platform:{name}" and not each.stale for each in self.platforms)
        # Only what any site of the platform would share: no other host, and no key or name in a query.
        if kind in ("platform", "generator") and path != source.url and path and "?" not in path and not taken:
            pattern = Pattern(path=path[:500], format=source.name)
            lesson = Lesson(key=f"platform:{name}", fingerprint=marks[0], pattern=pattern, manifest=source.name)
            save_lessons(self.database, self.organisation, [lesson])


def recall(database: Database, organisation: int, target: Target) -> KnownLessons:
    """The product's own lesson, unless an import has put a namesake's under its key."""
    lesson, domain = find_lesson(database, organisation, target.lesson), typed_domain(target)
    if lesson and domain and lesson.domain not in (None, domain):
        lesson = None
    return KnownLessons(
        database, organisation, target.lesson, lesson, read_lessons(database, organisation, "platform:")
    )


def typed_domain(target: Target) -> str | None:
    return read_site(target.address).key if target.address else None


def _holds(lesson: Lesson, harvest: RootHarvest) -> bool:
    if lesson.pattern is None or lesson.pattern.format == LINKS:
        return True
    # The same file may have another name in each build.
    alike = (each for each in harvest.entry.seed.patterns if each.format == lesson.pattern.format)
    urls = {normalise(each.path, harvest.root) for each in (lesson.pattern, *alike)}
    return any(source.url in urls for source in harvest.sources)


def _remembered(harvest: RootHarvest) -> str:
    return harvest.root if harvest.entry.response.is_html or harvest.entry.obstacle else harvest.entry.url


def lesson_seeds(lesson: Lesson) -> list[Seed]:
    return [
        Seed(
            lesson.entries.get(root, root),
            "learned",
            root=root if root.endswith("/") else None,
            lesson=lesson,
            patterns=lesson.patterns.get(root, ()),
        )
        for root in lesson.doc_root
    ]


def matching_lessons(platforms: Sequence[Lesson], entry: EntryPage) -> list[Lesson]:
    return [each for each in platforms if each.pattern and each.fingerprint in entry.marks and not each.stale]


def lesson_note(key: str, *, held: bool) -> str:
    return Message("{lesson}: hit", lesson=key) if held else Message("{lesson}: miss", lesson=key)
