"""A document as a piece of HTML, for a notebook's cell."""

from itertools import islice

from eventjax.document import Document
from eventjax.reports.layout import lay_out
from eventjax.reports.templating import template

MAX_SENTENCES = 50
MAX_CHARACTERS = 100_000  # of their text and annotations, as a notebook saves what it shows


def as_html(document: Document) -> str:
    """Its first sentences, and a count of the rest."""
    [article] = lay_out([document])
    passages, size = [], 0
    for passage in islice(article.passages, MAX_SENTENCES):
        size += len(repr(passage))
        if size > MAX_CHARACTERS:
            break
        passages.append(passage)
    return template("notebook.html").render(
        article=article._replace(passages=iter(passages)),
        shown=len(passages),
        total=sum(bool(sentence.tokens) for sentence in document.sentences),
    )
