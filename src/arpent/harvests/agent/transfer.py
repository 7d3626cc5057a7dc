"""What the agent learned of a platform, tried on another vendor with no model."""

from collections.abc import Sequence
from contextlib import aclosing, suppress

from arpent.core.messages import sentences
from arpent.harvests.agent.models import Proposal
from arpent.harvests.agent.proposals import ProposalChecker, Refusal
from arpent.harvests.locate.leads import Seed
from arpent.harvests.locate.locator import Locator
from arpent.harvests.locate.page_summary import PageSummary
from arpent.harvests.models.lessons import Lesson, Pattern
from arpent.harvests.platforms.patterns import LINKS
from arpent.harvests.platforms.places import folders_above, link
from arpent.harvests.run.lessons import lesson_note
from arpent.harvests.run.log import RunLog

_PLACES = 5


async def transfer(
    log: RunLog, locator: Locator, checker: ProposalChecker, platform_lessons: Sequence[Lesson]
) -> set[str]:
    """Looks around the vendor's site for a page with a learned fingerprint, where the probes have found too little.

    Gives the keys of the lessons that missed: the vendor has such a page, and they brought nothing.
    """
    lessons = [each for each in platform_lessons if each.source == "agent" and not each.stale]
    if not lessons:
        return set()
    tried, held = 0, dict[str, bool]()
    async with log.stage("learned") as stage, aclosing(checker.site.walk(abroad=True)) as pages:
        async for page in pages:
            for lesson in lessons:
                if not (lesson.pattern and lesson.fingerprint in page.marks):
                    continue
                tried += 1
                seed = await _seed(checker, page, lesson.pattern)
                if seed and await locator.explorer.try_seed(locator.vendor, seed, "learned"):
                    held[lesson.key] = True
                elif lesson.pattern.format != LINKS and await checker.is_unharvested(page):
                    held.setdefault(lesson.key, False)
            if tried >= _PLACES or locator.explorer.conclusion().verdict.is_success:
                break
        stage.note = sentences(stage.note, *(lesson_note(key, held=hit) for key, hit in held.items()))
    return {key for key, hit in held.items() if not hit}


async def _seed(checker: ProposalChecker, page: PageSummary, pattern: Pattern) -> Seed | None:
    for root in reversed(folders_above(page.url)) if pattern.format != LINKS else ():
        with suppress(Refusal):
            manifest, _ = await checker.open(link(pattern.path, root) or root)
            return await checker.vet_pattern(root, pattern, manifest)
    with suppress(Refusal):  # the file's name may hold each build's own hash
        return await checker.vet(Proposal(page.url, None, pattern.urls_at, pattern.template))
    return None
