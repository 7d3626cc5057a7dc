import pytest
from argon2 import PasswordHasher


@pytest.fixture(scope="module", autouse=True)
def quick_hashes():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(
            "arpent.accounts.actions.logins._hasher", PasswordHasher(time_cost=1, memory_cost=64, parallelism=1)
        )
        yield
