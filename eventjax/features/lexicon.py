"""What a model knows by name (words, characters, entity types, labels) and tokens as arrays."""

import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from eventjax.config import Settings
from eventjax.document import Sentence
from eventjax.encoders.encoder import Encoder
from eventjax.errors import UserError
from eventjax.features.doc2vec import Doc2Vec
from eventjax.features.vectors import Vectors
from eventjax.text.invisible import visible
from eventjax.text.tokens import check_word

UNKNOWN = 0  # the id of a word, and of an entity type, that training did not meet
SPELLING = 12  # characters kept of a word: its first and last six
VECTOR_SCALE = 0.4  # tables are brought to GloVe's usual size, so that one recipe suits all
_FIRST_CHARACTER = 3  # after padding, unknown and the mark at a word's edge


@dataclass(frozen=True)
class Lexicon:
    names: dict[str, list[str | None]]  # each vocabulary in id order; None is a reserved id
    label_counts: list[int]  # in training, counted as the task counts them
    vectors: Vectors | None = None
    vector_gain: float = 1.0
    doc2vec: Doc2Vec | None = None
    encoder: Encoder | None = None

    @classmethod
    def build(
        cls,
        settings: Settings,
        sentences: Sequence[Sentence],
        labels: dict[str | None, int],
        vectors: Vectors | None,
        encoder: Encoder | None = None,
        earlier: "Lexicon | None" = None,
    ) -> "Lexicon":
        """The lexicon of the training sentences, which extends `earlier` but for its labels."""
        tokens = Counter(token for sentence in sentences for token in sentence.tokens)
        words: Counter[str] = Counter()
        for token, count in tokens.items():
            words[word_form(token, settings.lowercase)] += count
        entities = {span.label for sentence in sentences for span in sentence.entities or ()}

        def vocabulary(name: str, reserved: int, found: Iterable[str]) -> list[str | None]:
            known = earlier.names[name] if earlier else [None] * reserved
            return [*known, *sorted(set(found).difference(known))]

        frequent = [word for word, count in words.items() if count >= settings.min_count]
        names = {
            "words": vocabulary("words", 1, frequent if learns_words(settings, vectors) else ()),
            "characters": vocabulary(
                "characters", _FIRST_CHARACTER, "".join(map(word_form, tokens))
            ),
            "entities": vocabulary("entities", 1, entities),
            "labels": list(labels),
        }
        gain = earlier.vector_gain if earlier else _gain(settings, vectors, list(words))
        doc2vec = earlier.doc2vec if earlier else None
        if settings.doc2vec and doc2vec is None:
            doc2vec = Doc2Vec.fit([s.tokens for s in sentences], settings.doc2vec, settings.seed)
        return cls(names, list(labels.values()), vectors, gain, doc2vec, encoder)

    @cached_property
    def ids(self) -> dict[str, dict[str | None, int]]:
        return {key: {name: i for i, name in enumerate(names)} for key, names in self.names.items()}

    @property
    def sizes(self) -> dict[str, int]:
        return {key: len(names) for key, names in self.names.items()}


def word_form(token: str, lowercase: bool = False) -> str:
    """What a token is looked up by. An accent or a nukta may be typed in two ways."""
    check_word(token)
    token = visible(token)
    return unicodedata.normalize("NFC", token.lower() if lowercase else token)


def learns_words(settings: Settings, vectors: object) -> bool:
    """Whether the network has a word table of its own: alone, or as changes to `vectors`."""
    return not settings.encoder if vectors is None else settings.tune_vectors


class Tokens:
    """Sentences end to end. But for an encoder's, features are stored once for each type."""

    def __init__(self, sentences: Sequence[Sentence], lexicon: Lexicon, settings: Settings) -> None:
        self.lengths = np.array([len(sentence.tokens) for sentence in sentences], int)
        self.firsts = self.lengths.cumsum() - self.lengths
        distinct: dict[str, int] = {"": 0}  # the padding borrows the empty token's features
        self._types = np.array(
            [distinct.setdefault(t, len(distinct)) for s in sentences for t in s.tokens], np.int32
        )
        forms = [word_form(token, settings.lowercase) for token in distinct]
        self._features = {}
        if learns_words(settings, lexicon.vectors):
            words = lexicon.ids["words"]
            self._features["words"] = np.array([words.get(f, UNKNOWN) for f in forms], np.int32)
        if lexicon.vectors is not None:
            vectors, self._features["has_vector"] = lexicon.vectors.lookup(forms)
            self._features["vectors"] = vectors * np.float32(lexicon.vector_gain)
        if settings.characters:
            self._features["characters"] = _spell(list(distinct), lexicon.ids["characters"])
        self._entities = self._mark_entities(sentences, lexicon) if settings.entities else None
        encoder = lexicon.encoder
        self._encoded = encoder.encode([s.tokens for s in sentences]) if encoder else None

    def gather(self, positions: np.ndarray) -> dict[str, np.ndarray]:
        """The features of the tokens at `positions`, with that array's shape in front."""
        types = self._types[positions]
        features = {name: table.take(types, axis=0) for name, table in self._features.items()}
        if self._entities is not None:
            features["entities"] = self._entities[positions]
        if self._encoded is not None:
            features["encoded"] = self._encoded.take(positions, axis=0)
        return features

    def _mark_entities(self, sentences: Sequence[Sentence], lexicon: Lexicon) -> np.ndarray:
        marks = np.full(len(self._types), UNKNOWN, np.int32)
        for first, sentence in zip(self.firsts.tolist(), sentences, strict=True):
            if sentence.entities is None:
                raise UserError(
                    "This model reads entity types, but the sentence that starts "
                    f"{' '.join(sentence.tokens[:8])!r} has no entities layer. Add the layer "
                    "([] for none), or train with --config.entities=false."
                )
            # Longest first, so that a token takes the type of its innermost entity.
            for span in sorted(sentence.entities, key=lambda s: (s.start - s.end, s.label)):
                marks[first + span.start : first + span.end] = lexicon.ids["entities"].get(
                    span.label, UNKNOWN
                )
        return marks


def _gain(settings: Settings, vectors: Vectors | None, words: list[str]) -> float:
    if vectors is None:
        return 1.0
    table, found = vectors.lookup(words)
    if not table.any():
        raise UserError(
            f"The vectors {settings.vectors} hold none of the training words, such as "
            f"{words[0]!r}. Use vectors of the corpus's language, or leave `vectors` empty."
        )
    return VECTOR_SCALE / float(np.sqrt(np.square(table[found], dtype=float).mean()))


def _spell(tokens: list[str], ids: dict[str | None, int]) -> np.ndarray:
    unknown, edge = _FIRST_CHARACTER - 2, _FIRST_CHARACTER - 1
    rows = []
    for token in map(word_form, tokens):
        if len(token) > SPELLING:
            token = token[: SPELLING // 2] + token[-SPELLING // 2 :]
        spelt = [ids.get(character, unknown) for character in token]
        rows.append([edge, *spelt, edge, *[0] * (SPELLING - len(spelt))])
    return np.array(rows, np.int32)
