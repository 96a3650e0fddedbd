import pytest

from mlevalkit_review.reporting import estimates


@pytest.fixture(autouse=True)
def few_resamples(monkeypatch):
    monkeypatch.setattr(estimates, "RESAMPLES", 20)
