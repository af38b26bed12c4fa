import pytest

from eventjax.corpora.splits import Splits
from eventjax.recipes.bootstrapping.pool import Pool
from eventjax.text.standoff import from_text

LONG = "The c:storm did n't cause the e:flood that covered the lower town , the inquiry found ."
OTHER_TEXT = "Smoke rose."


@pytest.mark.parametrize("split", ["train", "dev", "test"])
@pytest.mark.parametrize(
    "text",
    [
        "THE STORM didn't cause the flood that covered the lower-town; the inquiry found!",
        "Update: the storm didn't cause the flood that covered the lower town, the inquiry found.",
        "The storm didn't cause the flood that covered the lower town.",
    ],
)
def test_a_labelled_sentence_never_enters_however_it_is_cut(marked, split, text):
    splits = Splits(**{"train": [], "dev": [], "test": [], split: [marked(LONG)]})
    pool = Pool.of([from_text(text, "a"), from_text(OTHER_TEXT, "b")], splits)
    assert (pool.sentences, pool.sources) == ([["Smoke", "rose", "."]], ["b"])


def test_a_repeated_sentence_is_kept_once_and_leaves_the_fingerprint_alone():
    once, twice, other = (
        Pool.of([from_text(text, "a")], Splits([], [], []))
        for text in ("Smoke rose.", "Smoke rose. Smoke rose.", "Smoke fell.")
    )
    assert once == twice
    assert once.fingerprint != other.fingerprint
