import pytest

from signoff.core.text.merge import revert
from tests.histories import HISTORIES, LATER, Scene, pages

pytestmark = pytest.mark.slow


@pytest.mark.skipif(not HISTORIES.is_dir(), reason="no sample histories")
def test_real_changes_are_undone_five_versions_later():
    tried = unasked = leaving = 0
    for versions in pages():
        texts = [text for _, text in versions]
        for end in range(LATER + 2, len(texts) + 1):
            scene = Scene.ending(texts[:end])
            merged = revert(scene.before, scene.written, scene.current)
            result = merged.resolve([place.kept for place in merged.conflicts])
            assert not scene.later_words_lost(result)
            tried += 1
            unasked += not merged.conflicts
            leaving += not merged.conflicts and bool(scene.own_words_left(result))
    assert unasked >= 0.7 * tried
    assert leaving < 0.01 * tried
