import pytest

from eventjax.document import Document, Relation, Sentence, Span
from eventjax.recipes.bootstrapping.pool import Pool


@pytest.fixture
def marked():
    """A document from one line, in which `c:` starts each word of the cause and `e:` the effect."""

    def document(line, label="Cause-Effect"):
        words = line.split()
        head, tail = ([i for i, word in enumerate(words) if word[:2] == m] for m in ("c:", "e:"))
        relation = Relation(Span(head[0], head[-1] + 1), Span(tail[0], tail[-1] + 1), label)
        return Document(line, [Sentence([w.split(":")[-1] for w in words], relations=[relation])])

    return document


@pytest.fixture
def pool_of():
    return lambda *lines: Pool([line.split() for line in lines], ["page"] * len(lines))
