import pytest

from tests.core.recall.marked import OLD


@pytest.fixture
def desk(make_desk):
    return make_desk({"old": OLD, "other": "Other\n"})


@pytest.fixture
def supersession(desk):
    return desk.store.supersession
