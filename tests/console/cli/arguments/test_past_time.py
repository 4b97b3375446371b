import pytest


@pytest.mark.parametrize(
    "typed", ["", "5", "2mo", "01/02/2026", "999999999999w", "0001-01-01T00:00+10"]
)
def test_what_is_no_time_is_refused_with_the_forms_that_are(signoff, typed):
    assert "ISO 8601" in signoff.refused("usage", "log", "--since", typed)["message"]
