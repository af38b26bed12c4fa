"""Tokens as arrays: the vocabularies and pretrained parts that a network reads text through."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Annotated, Any, Literal, NamedTuple

import numpy as np

from eventjax.components import OptionalSize, Range
from eventjax.document import Document, Sentence, sentences_of
from eventjax.errors import UserError
from eventjax.features.doc2vec import Doc2Vec
from eventjax.features.vectors import Vectors
from eventjax.features.word_vectors import VectorSettings, word_form
from eventjax.transformer.frozen import FrozenTransformer

UNKNOWN = 0  # the id of a word, and of an entity type, that training did not meet
SPELLING = 12  # characters kept of a word: its first and last six
VECTOR_SCALE = 0.4  # tables are brought to GloVe's usual size, so that one recipe suits all
_UNKNOWN_CHARACTER, _WORD_EDGE = 1, 2  # after the padding

Precision = Literal["auto", "float32", "bfloat16"]


@dataclass(frozen=True, kw_only=True)
class FeatureSettings(VectorSettings):
    encoder: str = ""
    encoder_layers: str = ""
    precision: Precision = "auto"
    tune_vectors: bool = False
    min_count: Annotated[int, Range(1)] = 1
    characters: OptionalSize = 0
    entities: bool = False
    init_from: str = ""  # whose vectors are inherited
    doc2vec: int = 0  # given by the task: if not 0, a token is a phrase, and has one such vector

    @property
    def ignores(self) -> set[str]:
        if self.doc2vec:
            kept = {"seed", "precision", "init_from", "doc2vec"}
            return {*self.__dataclass_fields__, "word_dropout", "distance"} - kept
        pretrained = self.vectors or self.train_vectors or self.init_from
        learned = self.tune_vectors if self.vectors or self.train_vectors else not self.encoder
        has_effect = {
            "tune_vectors": pretrained,
            "encoder_layers": self.encoder,
            "min_count": learned,
            "lowercase": pretrained or learned,
            "word_size": not self.vectors and (self.train_vectors or learned),
        }
        unused = super().ignores - has_effect.keys()
        return unused | {name for name, effect in has_effect.items() if not effect}

    @cached_property
    def given_transformer(self) -> FrozenTransformer | None:
        if not self.encoder:
            return None
        return FrozenTransformer.open(self.encoder, self.encoder_layers, self.precision)

    def fingerprints(self) -> dict[str, str]:
        transformer = self.given_transformer
        return super().fingerprints() | {"encoder": transformer.fingerprint if transformer else ""}


class TokenFeatures(NamedTuple):
    """Of sentences that lie end to end."""

    types: np.ndarray  # [tokens]
    per_type: dict[str, np.ndarray]
    per_token: dict[str, np.ndarray]

    def gather(self, tokens: np.ndarray) -> dict[str, np.ndarray]:
        """The features of those tokens, with that array's shape in front."""
        types = self.types[tokens]
        features = {name: table.take(types, axis=0) for name, table in self.per_type.items()}
        return features | {name: x.take(tokens, axis=0) for name, x in self.per_token.items()}


@dataclass(frozen=True)
class Featuriser:
    settings: FeatureSettings
    vocabularies: dict[str, list[str | None]]  # in id order; None is a reserved id
    vectors: Vectors | None = None
    vector_gain: float = 1.0
    doc2vec: Doc2Vec | None = None
    transformer: FrozenTransformer | None = None

    @classmethod
    def fit(
        cls, settings: FeatureSettings, train: list[Document], earlier: "Featuriser | None" = None
    ) -> "Featuriser":
        """With `earlier`, it keeps that one's ids and vectors, and adds what is new."""
        sentences = list(sentences_of(train))
        tokens = Counter(token for sentence in sentences for token in sentence.tokens)
        words: Counter[str] = Counter()
        for token, count in tokens.items():
            words[word_form(token, settings.lowercase)] += count
        if earlier:
            vectors, gain, doc2vec = earlier.vectors, earlier.vector_gain, earlier.doc2vec
        else:
            vectors, doc2vec = settings.word_vectors(train), None
            gain = _gain(vectors, list(words), settings.vectors) if vectors else 1.0
            if settings.doc2vec:
                doc2vec = Doc2Vec.fit(
                    [s.tokens for s in sentences], settings.doc2vec, settings.seed
                )

        def vocabulary(name: str, reserved: int, found: Iterable[str]) -> list[str | None]:
            known = earlier.vocabularies[name] if earlier else [None] * reserved
            return [*known, *sorted(set(found).difference(known))]

        frequent = [word for word, count in words.items() if count >= settings.min_count]
        types = (span.label for sentence in sentences for span in sentence.entities or ())
        vocabularies = {
            "words": vocabulary("words", 1, frequent if _learns_words(settings, vectors) else ()),
            "characters": vocabulary("characters", 3, "".join(map(word_form, tokens))),
            "entities": vocabulary("entities", 1, types),
        }
        return cls(settings, vocabularies, vectors, gain, doc2vec, settings.given_transformer)

    @cached_property
    def ids(self) -> dict[str, dict[str | None, int]]:
        return {
            key: {x: i for i, x in enumerate(names)} for key, names in self.vocabularies.items()
        }

    def __call__(self, sentences: Sequence[Sentence]) -> TokenFeatures:
        distinct: dict[str, int] = {}
        types = [distinct.setdefault(t, len(distinct)) for s in sentences for t in s.tokens]
        features = TokenFeatures(np.array(types, np.int32), {}, {})
        settings, (_, per_type, per_token) = self.settings, features
        if self.doc2vec:
            per_type["phrases"] = self.doc2vec.infer([phrase.split("\n") for phrase in distinct])
            return features
        forms = [word_form(token, settings.lowercase) for token in distinct]
        if _learns_words(settings, self.vectors):
            words = self.ids["words"]
            per_type["words"] = np.array([words.get(form, UNKNOWN) for form in forms], np.int32)
        if self.vectors:
            vectors, per_type["has_vector"] = self.vectors.lookup(forms)
            per_type["vectors"] = vectors * np.float32(self.vector_gain)
        if settings.characters:
            per_type["characters"] = np.array(list(map(self._spell, distinct)), np.int32)
        if settings.entities:
            marks = [mark for sentence in sentences for mark in self._entity_types(sentence)]
            per_token["entities"] = np.array(marks, np.int32)
        if self.transformer:
            per_token["encoded"] = self.transformer.encode([s.tokens for s in sentences])
        return features

    def _spell(self, token: str) -> list[int]:
        word, ids = word_form(token), self.ids["characters"]
        if len(word) > SPELLING:
            word = word[: SPELLING // 2] + word[-SPELLING // 2 :]
        spelt = [ids.get(character, _UNKNOWN_CHARACTER) for character in word]
        return [_WORD_EDGE, *spelt, _WORD_EDGE] + [0] * (SPELLING - len(spelt))

    def _entity_types(self, sentence: Sentence) -> list[int]:
        if sentence.entities is None:
            raise UserError(
                "This model reads entity types, but the sentence that starts "
                f"{' '.join(sentence.tokens[:8])!r} has no entities layer. Add the layer "
                "([] for none), or train with --config.entities=false."
            )
        marks = [UNKNOWN] * len(sentence.tokens)
        # Longest first, so that a token takes the type of its innermost entity.
        for span in sorted(sentence.entities, key=lambda s: (s.start - s.end, s.label)):
            mark = self.ids["entities"].get(span.label, UNKNOWN)
            marks[span.start : span.end] = [mark] * (span.end - span.start)
        return marks

    def save(self, folder: Path) -> dict[str, Any]:
        """Writes the pretrained parts, and returns the rest for the manifest."""
        for asset in self.vectors, self.doc2vec, self.transformer:
            if asset:
                asset.save(folder)
        gain = self.vector_gain if self.vectors else None
        return {"vocabularies": self.vocabularies, "vector_gain": gain}

    @classmethod
    def load(
        cls, settings: FeatureSettings, folder: Path, manifest: dict[str, Any]
    ) -> "Featuriser":
        return cls(
            settings,
            manifest["vocabularies"],
            Vectors.load(folder) if manifest["vector_gain"] else None,
            manifest["vector_gain"] or 1.0,
            Doc2Vec.load(folder) if settings.doc2vec else None,
            FrozenTransformer.load(folder, settings.precision) if settings.encoder else None,
        )


def _learns_words(settings: FeatureSettings, vectors: Vectors | None) -> bool:
    """Whether the network has a word table of its own: alone, or as changes to `vectors`."""
    return settings.tune_vectors if vectors else not settings.encoder


def _gain(vectors: Vectors, words: list[str], name: str) -> float:
    table, found = vectors.lookup(words)
    if not table.any():
        raise UserError(
            f"The vectors {name} hold none of the training words, such as {words[0]!r}. "
            "Use vectors of the corpus's language, or leave `vectors` empty."
        )
    return VECTOR_SCALE / float(np.sqrt(np.square(table[found], dtype=float).mean()))
