import pytest
from support.manuals import resolve


@pytest.fixture
def harvest(arpent, tmp_path, quick_retries):
    """Resolves targets, and gives the results in their order."""

    def run(*targets):
        return resolve(arpent, tmp_path / "out", *targets, "--jobs", 1)

    return run


@pytest.fixture
def again(arpent):
    return lambda *products: arpent("docs", "refresh", *products, "--no-agent", "--json").json
