"""A new task: the phrases that fill one role, for any predicate. It learns them from frames.

eventjax --config examples/role_spans.py --config.role=ARGM-LOC --workdir runs/places
"""

from dataclasses import replace

from eventjax.config import defaults
from eventjax.document import Span, map_sentences
from eventjax.tasks.spans import Spans


class RoleSpans(Spans):
    """Writes its spans as entities."""

    role: str = "ARGM-TMP"

    layer = "entities"

    def gold(self, documents):
        return map_sentences(documents, self.derive)

    def derive(self, sentence):
        if sentence.frames is None:  # unknown, which is not the same as empty
            return replace(sentence, entities=None)
        arguments = [span for frame in sentence.frames for span in frame.arguments]
        bounds = {(span.start, span.end) for span in arguments if span.label == self.role}
        return replace(sentence, entities=[Span(*b, self.role) for b in sorted(bounds)])


def get_config():
    return defaults(
        task="examples.role_spans:RoleSpans",
        layers=1,
        hidden=64,
        direction="both",
        word_dropout=0.05,
        batch_tokens=400,
        learning_rate=0.01,
        epochs=8,
    )
