"""What a user can change, each through an `ARPENT_…` environment variable."""

from dataclasses import dataclass, fields
from pathlib import Path
from urllib.parse import urlsplit

from platformdirs import user_data_path
from pydantic import Field, SecretStr, ValidationError
from pydantic_settings import BaseSettings, SettingsConfigDict

from arpent.core.errors import InputError
from arpent.core.organisations import DEFAULT_ORGANISATION


@dataclass(frozen=True, slots=True)
class Thresholds:
    title_min: int = 15
    title_max: int = 60
    description_min: int = 50
    description_max: int = 160
    words_min: int = 20
    clicks_max: int = 4
    near_duplicate_percent: int = 90


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="ARPENT_", env_ignore_empty=True, frozen=True)

    home: Path = Field(default_factory=lambda: user_data_path("arpent", appauthor=False))
    database_url: str | None = None
    org: str = DEFAULT_ORGANISATION
    allowed_hosts: str = ""
    allow_private: bool = False  # a site that is typed into the web app or sent to the API may be a private address
    public_url: str | None = Field(default=None, pattern=r"^https?://[^\s/@?#]+(/[A-Za-z0-9_~-][A-Za-z0-9._~-]*)*/?$")
    proxy: str | None = None
    example_proxy: str | None = None  # for the made-up hosts under `.example` alone; `demo --serve` sets it
    browser: str | None = None
    page_seconds: float = Field(default=15, gt=0, le=3600)
    max_wait_seconds: float = Field(default=300, ge=0, le=86_400)
    product_seconds: float = Field(default=900, gt=0, le=604_800)
    model: str | None = Field(default=None, pattern=r"^\S{1,200}$")
    agent_seconds: float = Field(default=120, gt=0, le=86_400)
    agent_tokens: int = Field(default=40_000, ge=1)
    agent_crawls: int = Field(default=3, ge=1)
    agent_context_tokens: int | None = Field(default=None, ge=2048)
    batch_tokens: int | None = Field(default=None, ge=0)
    embeddings: str | None = None  # a model on the hub, a folder, or `off`
    min_pages: int = Field(default=5, ge=1)
    wikidata_url: str = Field(default="https://www.wikidata.org/w/api.php", pattern=r"^https?://\S+$")
    packages_url: str = Field(default="https://api.deps.dev", pattern=r"^https?://\S+$")
    github_archives_url: str = Field(default="https://codeload.github.com", pattern=r"^https?://\S+$")
    contact: str = Field(default="", pattern=r"^[ -~]{0,200}$")
    debug: bool = False
    search_console_url: str = Field(default="https://searchconsole.googleapis.com", pattern=r"^https?://\S+$")
    crawler_ranges_url: str | None = Field(default=None, pattern=r"^(https?://\S+|off)$")
    smtp_url: str | None = Field(default=None, repr=False)
    mail_from: str | None = None
    crux_key: SecretStr | None = None
    crux_url: str = Field(default="https://chromeuxreport.googleapis.com", pattern=r"^https?://\S+$")
    keep_crawls: int = Field(default=30, ge=2, le=1_000_000)
    title_min: int = Field(default=15, ge=0)
    title_max: int = Field(default=60, ge=1)
    description_min: int = Field(default=50, ge=0)
    description_max: int = Field(default=160, ge=1)
    words_min: int = Field(default=20, ge=0, le=400)
    clicks_max: int = Field(default=4, ge=1)
    near_duplicate_percent: int = Field(default=90, ge=80, le=100)

    @property
    def proxy_routes(self) -> dict[str, str]:
        return {".example": self.example_proxy} if self.example_proxy else {}

    @property
    def path_prefix(self) -> str:
        """Gives the path under which the server is reached, such as `/arpent`. It is empty at the root."""
        return urlsplit(self.public_url or "").path.rstrip("/")

    @property
    def thresholds(self) -> Thresholds:
        return Thresholds(*(getattr(self, field.name) for field in fields(Thresholds)))


def read_settings(**given: object) -> Settings:
    try:
        return Settings(**{name: value for name, value in given.items() if value is not None})  # type: ignore[arg-type]
    except ValidationError as error:
        fault = error.errors()[0]
        name = f"ARPENT_{str(fault['loc'][0]).upper()}"
        raise InputError(f"{name} cannot be {fault['input']!r}. {fault['msg']}.") from None
