"""The top of the `arpent` command: its help by purpose, and the way from a guessed command to the real one."""

from typing import Any

from arpent.ui.cli.groups import RedactingGroup

PURPOSES = {
    "Start here": ("demo", "audit", "docs", "serve"),
    "Read an audit": ("causes", "pages", "links", "resources", "tree", "changes", "crawls", "sites", "rules"),
    "Act on it": ("report", "share", "brand", "cause", "ignore", "suggest", "sitemap"),
    "Learn more of a site": ("keywords", "google", "clicks", "speed", "logs", "extractors", "check", "compare"),
    "Run unattended": ("schedule", "alerts", "worker", "jobs"),
    "Set up": ("mcp", "embeddings", "admin", "database"),
}
_GUESSES = {
    "crawl": "audit",
    **dict.fromkeys(("harvest", "resolve"), "docs resolve"),
    **{name: f"docs {name}" for name in ("refresh", "search", "status")},
}


class MainGroup(RedactingGroup):
    def format_commands(self, ctx: Any, formatter: Any) -> None:
        for purpose, names in PURPOSES.items():
            with formatter.section(purpose):
                formatter.write_dl([(name, _first_sentence(self.commands[name].help or "")) for name in names])

    def resolve_command(self, ctx: Any, args: list[str]) -> Any:
        if args[0] in _GUESSES:
            ctx.fail(f"No such command {args[0]!r}. Did you mean {_GUESSES[args[0]]!r}?")
        return super().resolve_command(ctx, args)


def _first_sentence(help: str) -> str:
    """Gives it whole, where Typer would cut it at the end of the line."""
    return help.partition("\n")[0].partition(". ")[0].removesuffix(".")
