import numpy as np
import pytest
from sklearn.feature_extraction.text import TfidfVectorizer

from eventjax.recipes.classical.tfidf import Tfidf

TRAIN = ["floods hit the town", "the flood hit and hit", "भूकंप आया", "भूकंप town"]
TEST = ["flooding hit hit the भूकंप", "", "zzz"]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("characters", [False, True])
def test_equal_to_scikit_learn(characters):
    terms = (
        {"analyzer": "char_wb", "ngram_range": (3, 5)} if characters else {"analyzer": str.split}
    )
    theirs = TfidfVectorizer(**terms, sublinear_tf=True, min_df=2).fit(TRAIN)
    ours = Tfidf.from_arrays(Tfidf.fit([text.split() for text in TRAIN], characters).arrays())
    assert sorted(ours.terms) == sorted(theirs.vocabulary_)
    expected = theirs.transform(TEST).toarray()[:, [theirs.vocabulary_[t] for t in ours.terms]]
    found = ours.encode([text.split() for text in TEST]).toarray()
    np.testing.assert_allclose(found, expected, atol=1e-6)
