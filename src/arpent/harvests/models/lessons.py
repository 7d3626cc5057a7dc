"""An entry of the learned map. It is data, and nothing in it is ever run."""

from datetime import UTC, datetime, timedelta
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, model_validator

from arpent.core.urls import normalise

STALE_MISSES = 3
STALE_AGE = timedelta(days=90)


def _web_address(text: str) -> str:
    if url := normalise(text):
        return url
    raise ValueError("it must be an http or https URL")


def _is_relative(path: str) -> bool:
    root = "https://root.invalid/a/"
    return (normalise(path, root) or "").startswith("https://root.invalid/") and "//" not in path


def _in_utc(moment: datetime) -> datetime:
    return moment if moment.tzinfo else moment.replace(tzinfo=UTC)


_Text = Annotated[str, Field(max_length=500, pattern=r"^[^\x00-\x1f\x7f-\x9f]*$")]
_Url = Annotated[str, AfterValidator(_web_address)]


class Pattern(BaseModel):
    """Where a manifest lies, relative to a root, and how to read it."""

    model_config = ConfigDict(frozen=True)

    path: _Text  # only a vendor's own lesson may name a host
    format: _Text  # a syntax such as `json` or `xml`, `links` (a page to start from), or a reader's name
    urls_at: _Text = ""  # the keys that lead to each address, such as `items.*.href`
    template: _Text = "{}"  # what makes a value an address, relative to the root

    @property
    def is_relative(self) -> bool:
        return _is_relative(self.path) and _is_relative(self.template)


class Lesson(BaseModel):
    model_config = ConfigDict(frozen=True)

    key: Annotated[str, Field(pattern=r"^(vendor|platform):[^\x00-\x20\x7f-\x9f]{1,500}$")]
    doc_root: Annotated[
        tuple[_Url, ...], BeforeValidator(lambda roots: [roots] if isinstance(roots, str) else roots or ())
    ] = Field(default=(), max_length=200)
    manifest: _Text | None = None
    last_verified: Annotated[datetime, AfterValidator(_in_utc)] = Field(default_factory=lambda: datetime.now(UTC))
    fail_count: int = Field(default=0, ge=0, le=1_000_000)
    hits: int = Field(default=0, ge=0, le=1_000_000_000)
    source: Literal["agent", "deterministic"] = "deterministic"
    domain: _Text | None = None  # the vendor's, which tells namesakes apart
    entries: dict[_Url, _Url] = Field(default_factory=dict)  # the way into a root, where that is not the root itself
    patterns: dict[_Url, Annotated[tuple[Pattern, ...], Field(max_length=20)]] = Field(default_factory=dict)  # by root
    catch_all: bool = False  # a root answers 200 for pages that do not exist
    fingerprint: _Text | None = None
    pattern: Pattern | None = None

    @model_validator(mode="after")
    def _fits_its_kind(self) -> Self:
        if self.key.startswith("vendor:") and not self.doc_root:
            raise ValueError("a vendor's lesson needs a doc_root")
        if self.key.startswith("platform:") and (
            self.doc_root or self.entries or self.patterns or not (self.fingerprint and self.pattern)
        ):
            raise ValueError("a platform's lesson needs a fingerprint and a pattern, and holds no vendor's address")
        if self.pattern and not self.pattern.is_relative:
            raise ValueError("its pattern must be a path relative to the root, with no host")
        return self

    @property
    def stale(self) -> bool:
        return self.fail_count >= STALE_MISSES or datetime.now(UTC) - self.last_verified > STALE_AGE

    def hit(self) -> "Lesson":
        return self.model_copy(update={"last_verified": datetime.now(UTC), "fail_count": 0, "hits": self.hits + 1})

    def missed(self) -> "Lesson":
        return self.model_copy(update={"fail_count": self.fail_count + 1})
