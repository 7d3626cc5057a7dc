"""What the agent learned of a platform, tried on another vendor with no model."""

from collections.abc import Sequence
from contextlib import aclosing, suppress

from arpent.harvests.agent.proposals import Checker, Refusal
from arpent.harvests.locate.page_summary import PageSummary
from arpent.harvests.models.lessons import Lesson, Pattern
from arpent.harvests.models.proposals import Proposal
from arpent.harvests.platforms.patterns import LINKS
from arpent.harvests.platforms.places import folders_above, link
from arpent.harvests.run.context import Context, Lead

_PLACES = 5


async def transfer(context: Context, checker: Checker, platform_lessons: Sequence[Lesson]) -> set[str]:
    """Looks around the vendor's site for a page with a learned fingerprint, where the probes have found too little.

    Gives the keys of the lessons that missed: the vendor has such a page, and they brought nothing.
    """
    lessons = [each for each in platform_lessons if each.source == "agent" and not each.stale]
    if not lessons:
        return set()
    tried, held = 0, dict[str, bool]()
    async with context.trail.stage("learned") as stage, aclosing(checker.surroundings.walk(abroad=True)) as pages:
        async for page in pages:
            for lesson in lessons:
                if not (lesson.pattern and lesson.fingerprint in page.marks):
                    continue
                tried += 1
                lead = await _lead(checker, page, lesson.pattern)
                if lead and await checker.crawl(lead, "learned"):
                    held[lesson.key] = True
                elif lesson.pattern.format != LINKS and await checker.is_unharvested(page):
                    held.setdefault(lesson.key, False)
            if tried >= _PLACES or checker.conclusion().verdict.is_success:
                break
        notes = (f"{key}: {'hit' if hit else 'miss'}" for key, hit in held.items())
        stage.note = " ".join(filter(None, (stage.note, *notes)))
    return {key for key, hit in held.items() if not hit}


async def _lead(checker: Checker, page: PageSummary, pattern: Pattern) -> Lead | None:
    for root in reversed(folders_above(page.url)) if pattern.format != LINKS else ():
        with suppress(Refusal):
            manifest, _ = await checker.open(link(pattern.path, root) or root)
            return await checker.vet_pattern(root, pattern, manifest)
    with suppress(Refusal):  # the file's name may hold each build's own hash
        return await checker.vet(Proposal(page.url, None, pattern.urls_at, pattern.template))
    return None
