"""The counts of a site's keywords, in words. Only a gap is called a gap."""

from arpent.core.messages import Message, Plural
from arpent.keywords.models.results import KeywordCounts


def count_phrases(counts: KeywordCounts) -> list[str]:
    """Gives a `Message` for each count. A job that ended before gaps were told apart has only the total."""
    likely, gaps, unknown = counts.keywords_likely, counts.keywords_gaps, counts.keywords_unknown
    phrases: list[str] = [Plural("{count} keyword mapped|{count} keywords mapped", count=counts.keywords_mapped)]
    if counts.keywords_unmapped > likely + gaps + unknown:
        return [*phrases, Message("{count} with no target", count=counts.keywords_unmapped)]
    if likely:
        phrases.append(Message("{count} with a likely page", count=likely))
    if gaps or not unknown:
        phrases.append(Plural("{count} gap|{count} gaps", count=gaps))
    if unknown:
        phrases.append(Plural("{count} unknown|{count} unknown", count=unknown))
    return phrases
