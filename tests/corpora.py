"""Real Markdown folders by other people. They live beside the checkout, if at all."""

from pathlib import Path

import pytest

CORPORA = Path(__file__).parents[2] / "shared" / "corpora"

each_corpus = pytest.mark.parametrize(
    "corpus",
    [
        pytest.param(
            CORPORA / name,
            id=name,
            marks=[
                pytest.mark.slow,
                pytest.mark.skipif(not (CORPORA / name).is_dir(), reason="no sample folders"),
            ],
        )
        for name in ("foam-docs", "kepano-vault")
    ],
)
