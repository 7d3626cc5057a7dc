"""The well-known search and AI crawlers."""

from enum import StrEnum, auto
from typing import NamedTuple


class CrawlerUse(StrEnum):
    SEARCH = auto()
    AI_ANSWERS = auto()
    AI_TRAINING = auto()


class Crawler(NamedTuple):
    name: str  # its token in robots.txt, which is also in its User-Agent
    owner: str
    use: CrawlerUse
    ranges: str = ""  # where its owner publishes its addresses
    visits: bool = True  # or it is only a token in robots.txt


_GOOGLE = "https://developers.google.com/crawling/ipranges/common-crawlers.json"
_ANTHROPIC = "https://claude.com/crawling/bots.json"
_SEARCH, _ANSWERS, _TRAINING = CrawlerUse

# An audit shows whether robots.txt lets each of these in.
MAIN_CRAWLERS = (
    Crawler("Googlebot", "Google", _SEARCH, _GOOGLE),
    Crawler("Bingbot", "Microsoft", _SEARCH, "https://www.bing.com/toolbox/bingbot.json"),
    Crawler("DuckDuckBot", "DuckDuckGo", _SEARCH, "https://duckduckgo.com/duckduckbot.json"),
    Crawler("Applebot", "Apple", _SEARCH, "https://search.developer.apple.com/applebot.json"),
    Crawler("OAI-SearchBot", "OpenAI", _ANSWERS, "https://openai.com/searchbot.json"),
    Crawler("Claude-SearchBot", "Anthropic", _ANSWERS, _ANTHROPIC),
    Crawler("Claude-User", "Anthropic", _ANSWERS, _ANTHROPIC),
    Crawler("PerplexityBot", "Perplexity", _ANSWERS, "https://www.perplexity.com/perplexitybot.json"),
    Crawler("GPTBot", "OpenAI", _TRAINING, "https://openai.com/gptbot.json"),
    Crawler("ClaudeBot", "Anthropic", _TRAINING, _ANTHROPIC),
    Crawler("Google-Extended", "Google", _TRAINING, visits=False),
    Crawler("Applebot-Extended", "Apple", _TRAINING, visits=False),
    Crawler("Meta-ExternalAgent", "Meta", _TRAINING),
    Crawler("CCBot", "Common Crawl", _TRAINING),
)
CRAWLERS = (
    *MAIN_CRAWLERS,
    Crawler("Googlebot-Image", "Google", _SEARCH, _GOOGLE),
    Crawler("Googlebot-Video", "Google", _SEARCH, _GOOGLE),
    Crawler("Storebot-Google", "Google", _SEARCH, _GOOGLE),
    Crawler("YandexBot", "Yandex", _SEARCH),
    Crawler("Baiduspider", "Baidu", _SEARCH),
    Crawler("Qwantbot", "Qwant", _SEARCH),
    Crawler("ChatGPT-User", "OpenAI", _ANSWERS, "https://openai.com/chatgpt-user.json"),
    Crawler("Perplexity-User", "Perplexity", _ANSWERS, "https://www.perplexity.com/perplexity-user.json"),
    Crawler("MistralAI-User", "Mistral AI", _ANSWERS),
    Crawler("Amazonbot", "Amazon", _TRAINING),
    Crawler("Bytespider", "ByteDance", _TRAINING),
)
