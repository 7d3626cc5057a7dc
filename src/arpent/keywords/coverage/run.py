"""Carries a site's stored pages and keywords to the verdicts, and those back.

A reader matches by words what is not matched yet, and never loads a model. Meaning is left to a command that changes
the keywords or the pages, and to a job.
"""

from collections import Counter
from typing import TYPE_CHECKING

from arpent.core.messages import CommandHint, Message, sentences
from arpent.core.progress import OnProgress
from arpent.core.sites import Site
from arpent.db.database import Database
from arpent.db.workspace import Workspace
from arpent.keywords.coverage.verdicts import judge_keywords
from arpent.keywords.mapping.run import keep_mapped
from arpent.keywords.models.keywords import Coverage
from arpent.keywords.models.results import KeywordCounts
from arpent.keywords.store.coverage import BY_WORDS, coverage_state, note_why_words, save_verdicts, untargeted_keywords
from arpent.keywords.store.site_text import StoredSite, read_site_text
from arpent.keywords.store.targets import count_coverage
from arpent.search.meaning.choice import NoModel, check_usable, load_model, model_for

if TYPE_CHECKING:
    from arpent.keywords.coverage.meaning import SiteMeaning

_NO_PAGE = "-"  # in place of a model's digest, where there was nothing to match by any means


def keep_covered(database: Database, site: Site, on_progress: OnProgress = lambda progress: None) -> None:
    """Maps the keywords if need be, and matches by words those that have neither a target nor a verdict."""
    keep_mapped(database, site, on_progress)
    if coverage_state(database, site.id).pending:
        _cover(database, site, read_site_text(database, site.id), None, on_progress)


def cover_by_meaning(workspace: Workspace, site: Site, on_progress: OnProgress, *, always: bool = False) -> None:
    """Does the same with the model, which is fetched if need be, or else by words.

    With `always`, the pages are indexed even if no keyword waits for it, and the lack of a model is an error.
    """
    database = workspace.database
    keep_mapped(database, site, on_progress)
    state = coverage_state(database, site.id)
    if always or ((state.pending or state.by_words) and not why_no_model(workspace)):
        try:
            _index_and_cover(workspace, site, on_progress, insists=always)
        except NoModel as lack:
            note_why_words(database, site.id, lack.message)
            if always:
                raise
    keep_covered(database, site, on_progress)


def _index_and_cover(workspace: Workspace, site: Site, on_progress: OnProgress, *, insists: bool) -> None:
    database, stored = workspace.database, read_site_text(workspace.database, site.id)
    if not stored.text.pages:
        return
    name = _model_name(workspace, stored)
    encoder = load_model(name, fetch=True, on_progress=on_progress, after_slow_failure=insists)
    from arpent.keywords.coverage.meaning import SiteMeaning, index_pages

    note_why_words(database, site.id, None)
    index, state = index_pages(workspace, site, stored, encoder, on_progress), coverage_state(database, site.id)
    if state.pending or state.by_words or state.models - {encoder.card.digest}:
        queries = count_keywords(workspace, site).keywords_unmapped
        _cover(database, site, stored, SiteMeaning(database, stored.text, encoder, index, queries), on_progress)


def stored_meaning(workspace: Workspace, site: Site, stored: StoredSite, queries: int) -> "SiteMeaning":
    """Opens the site's index with no request and no long wait, or raises `NoModel`."""
    check_usable(workspace.settings.embeddings)
    encoder = load_model(_model_name(workspace, stored), fetch=False)
    from arpent.keywords.coverage.meaning import SiteMeaning, quick_index

    if (index := quick_index(workspace, site, stored, encoder)) is None:
        raise NoModel(_not_indexed(site))
    return SiteMeaning(workspace.database, stored.text, encoder, index, queries)


def why_no_model(workspace: Workspace) -> str:
    """Says why no model can be used here at all, if that is so."""
    try:
        check_usable(workspace.settings.embeddings)
    except NoModel as lack:
        return lack.message
    return ""


def count_keywords(workspace: Workspace, site: Site) -> KeywordCounts:
    counts = count_coverage(workspace.database, site.id)
    return KeywordCounts(
        keywords_mapped=counts[Coverage.TARGET],
        keywords_unmapped=counts.total() - counts[Coverage.TARGET],
        keywords_likely=counts[Coverage.LIKELY],
        keywords_gaps=counts[Coverage.GAP],
        keywords_unknown=counts[Coverage.UNKNOWN],
        keyword_notes=tuple(coverage_notes(workspace, site)),
    )


def coverage_notes(workspace: Workspace, site: Site) -> list[str]:
    """Says where words worked alone, and why some keywords cannot be called gaps."""
    state, notes = coverage_state(workspace.database, site.id), []
    if state.by_words:
        notes.append(words_alone(why_no_model(workspace) or state.why_words or _not_indexed(site)))
    if state.unknown:
        why = state.why_unknown or Message("The page that ranks for them is not among the audited pages.")
        notes.append(sentences(Message("arpent cannot tell whether some keywords are gaps."), why))
    return notes


def words_alone(why: str) -> str:
    return sentences(Message("Pages were matched by words alone."), why)


def _not_indexed(site: Site) -> str:
    hint = CommandHint("Run `arpent keywords index {site}`.", site=site.key)
    return sentences(Message("Matching by meaning has not run yet."), hint)


def _model_name(workspace: Workspace, stored: StoredSite) -> str:
    return model_for(workspace.settings.embeddings, Counter(stored.text.languages))


def _cover(
    database: Database, site: Site, stored: StoredSite, meaning: "SiteMeaning | None", on_progress: OnProgress
) -> None:
    keywords = untargeted_keywords(database, site.id, matched_too=meaning is not None or not stored.text.pages)
    verdicts = judge_keywords(stored.text, keywords, meaning, was_read=not stored.why_unknown, on_progress=on_progress)
    model = meaning.encoder.card.digest if meaning else BY_WORDS if stored.text.pages else _NO_PAGE
    # A list, so that the work is done before the transaction begins.
    save_verdicts(database, site, stored.state, model, list(verdicts), stored.why_unknown)
