import pytest
from hypothesis import settings

from lemmaprobe import Settings, claim, verify

settings.register_profile("seeded", derandomize=True, database=None, deadline=None)
settings.load_profile("seeded")


@pytest.fixture
def check():
    """Verify a body as a claim, at the quick budget unless told otherwise."""

    def run(body, given=None, *, seed=0, budget="quick", alpha=1e-6, **options):
        return verify(claim("under-test", given, **options)(body), Settings(seed, budget, alpha))

    return run
