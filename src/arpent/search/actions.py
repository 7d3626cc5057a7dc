"""What a user can do with the embedding models."""

from arpent.core.progress import OnProgress
from arpent.core.settings import read_settings
from arpent.search.meaning.choice import load_model, model_for
from arpent.search.words import language_code


def fetch_models(languages: list[str], on_progress: OnProgress) -> list[str]:
    """Makes ready the models for pages in these languages, or for any language, and names them."""
    setting = read_settings().embeddings
    names = dict.fromkeys(model_for(setting, {language_code(tag): 1}) for tag in languages or ("en", "fr"))
    return [load_model(name, fetch=True, on_progress=on_progress).card.name for name in names]
