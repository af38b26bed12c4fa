"""Several models, one after another, from text to all their layers."""

from collections.abc import Iterable
from functools import partial
from typing import TYPE_CHECKING

from eventjax.document import Document, Sentence, check_lengths, map_sentences, mark_predicted
from eventjax.errors import UserError
from eventjax.scoring.threshold import at_least
from eventjax.text.visible_tokens import label_visible

if TYPE_CHECKING:
    from eventjax.labellers.labeller import Labeller

Text = str | list[str] | Document  # raw text, one sentence's tokens, or a document


class Chain:
    """Triggers are found first, in whatever order the models come, since roles build on them."""

    def __init__(self, labellers: Iterable["Labeller"]) -> None:
        self.labellers = sorted(labellers, key=lambda labeller: labeller.layer != "triggers")
        layers = [labeller.layer for labeller in self.labellers]
        if twice := [layer for layer in layers if layers.count(layer) > 1]:
            raise UserError(
                f"Two of the models predict {twice[0]}, and one would replace the other's. "
                "Give one model for each layer."
            )

    def predict(self, texts: Text | Iterable[Text], min_score: float = 0.0) -> list[Document]:
        """One labelled document for each raw text, list of tokens or document, in order."""
        if not 0 <= min_score <= 1:
            raise UserError(f"The least score is {min_score}. Give a probability, from 0 to 1.")
        items = [texts] if isinstance(texts, str | Document) else texts
        documents = [_document(item, str(number)) for number, item in enumerate(items, 1)]
        for document in documents:
            check_lengths(document, "predict")
        for labeller in self.labellers:
            documents = label_visible(labeller.label, labeller.layer, documents)
            documents = mark_predicted(documents, labeller.layer)
            if min_score:
                sure = partial(at_least, min_score, layer=labeller.layer)
                documents = map_sentences(documents, sure)
        return documents


def _document(item: Text, id: str) -> Document:
    if isinstance(item, Document):
        return item
    if isinstance(item, str):
        from eventjax.text.standoff import from_text

        return from_text(item, id)
    if isinstance(item, list | tuple) and all(isinstance(token, str) for token in item):
        return Document(id, [Sentence(list(item))])
    raise UserError(f"Item {id} is {item!r:.60}. Give text, a list of tokens or a Document.")
