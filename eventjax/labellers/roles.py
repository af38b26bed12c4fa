"""The role model: a network for each predicate's arguments, and a small one to find predicates."""

import logging
import shutil
from dataclasses import replace
from pathlib import Path
from typing import Any, Self

from eventjax import workdir as workdirs
from eventjax.config import Settings
from eventjax.corpora.splits import Splits
from eventjax.document import Document, Frame, Sentence, Span, map_sentences, sentences_of
from eventjax.errors import UserError
from eventjax.labellers.labeller import Outcome
from eventjax.labellers.network import NetworkLabeller
from eventjax.scoring.predicates import predicates
from eventjax.tasks.triggers import TriggerExamples
from eventjax.workdir import MANIFEST, PREDICATES, WEIGHTS

log = logging.getLogger(__name__)

DETECTOR_SHARE = 0.2  # of max_minutes, at most


class RoleLabeller(NetworkLabeller):
    detector: NetworkLabeller | None = None
    of_events = False  # whether its training frames lay on triggers, and nowhere else

    @property
    def proposes(self) -> bool:
        return self.detector is not None

    @classmethod
    def fit(cls, settings: Settings, splits: Splits, workdir: Path) -> tuple[Self, Outcome]:
        from eventjax.labellers.fitting import Fitting, train_network

        fitting, minutes = Fitting(cls, settings, splits, workdir), settings.max_minutes
        self, inputs = fitting.labeller, fitting.inputs
        self.of_events = all(map(_has_frames_on_triggers, sentences_of(inputs.train)))
        if settings.predicate_epochs:  # first, so that a run stopped early can read raw text
            log.info("Learning to find predicates.")
            train, dev = (map_sentences(part, _as_triggers) for part in (inputs.train, inputs.dev))
            counts = TriggerExamples.count_labels(train)
            names = self.lexicon.names | {"labels": list(counts)}
            lexicon = replace(self.lexicon, names=names, label_counts=list(counts.values()))
            self.detector = NetworkLabeller(_detector_settings(settings), lexicon)
            source = getattr(fitting.source, "detector", None)
            progress = train_network(self.detector, train, dev, workdir / PREDICATES, source)
            minutes = minutes and max(minutes - progress.seconds / 60, 1e-9)
            log.info("Learning roles.")
        return fitting.finish(minutes)

    def label(self, documents: list[Document]) -> list[Document]:
        sentences = list(sentences_of(documents))
        bare = [sentence.frames is None and sentence.triggers is None for sentence in sentences]
        if not self.detector and bare and all(bare):
            raise UserError(
                f"This role model has no predicate detector, and {documents[0].id} gives no "
                "predicates. Run its training command again, with predicate_epochs above 0, or "
                'give JSONL with "frames": [{"predicate": INDEX}].'
            )
        searched = [Document("", list(filter(self._searches, sentences)))]
        found = sentences_of(self.detector.label(searched) if self.detector else [])

        def completed(sentence: Sentence) -> Sentence:
            if self._searches(sentence):
                return _with_frames(sentence, next(found).triggers or [])
            follows = sentence.frames is None and sentence.triggers is not None
            return _with_frames(sentence, []) if follows else sentence

        return super().label(map_sentences(documents, completed))

    def _searches(self, sentence: Sentence) -> bool:
        given = sentence.frames is not None or (self.of_events and sentence.triggers is not None)
        return self.proposes and not given

    def save_network(self, folder: Path, **more: Any) -> None:
        if self.detector:
            self.detector.save_network(folder / PREDICATES)
        elif self.weights is not None:  # another model's may be there
            shutil.rmtree(folder / PREDICATES, ignore_errors=True)
        super().save_network(folder, of_events=self.of_events)

    def load_network(self, folder: Path, manifest: dict[str, Any]) -> None:
        super().load_network(folder, manifest)
        self.of_events = manifest.get("of_events", False)
        if (folder / PREDICATES / WEIGHTS).exists():
            own = workdirs.read_json(folder / PREDICATES / MANIFEST)
            lexicon = replace(self.lexicon, names=own["names"], label_counts=own["label_counts"])
            self.detector = NetworkLabeller(Settings.of(own["settings"]), lexicon)
            self.detector.load_network(folder / PREDICATES, own)


def _detector_settings(roles: Settings) -> Settings:
    """He et al.'s (2017) two layers of 100 cells, on the role network's own inputs."""
    shared = (
        *("seed", "encoder", "tune_vectors", "word_size", "lowercase", "characters", "entities"),
        *("save_minutes", "precision"),
    )
    return Settings(
        **{name: getattr(roles, name) for name in shared},
        task="triggers",
        layers=2,
        hidden=min(100, roles.hidden),
        direction="both",
        crf=False,
        prior_bias=True,
        dropout=0.2,
        input_dropout=0.3,
        word_dropout=0.05,
        averaging=0.995,
        batch_tokens=min(800, roles.batch_tokens),
        learning_rate=4e-3,
        epochs=roles.predicate_epochs,
        patience=3,
        max_minutes=DETECTOR_SHARE * roles.max_minutes,
        select_by="f1",
    )


def _with_frames(sentence: Sentence, found: list[Span]) -> Sentence:
    """Empty frames on the predicates found, and on each trigger that holds none of them."""
    scores = {span.start: span.score for span in found}
    for trigger in sentence.triggers or ():
        place = next((i for i in range(trigger.start, trigger.end) if i in scores), trigger.start)
        scores[place] = None  # the trigger is reason enough, however unsure the detector is
    return replace(sentence, frames=[Frame(i, score=scores[i]) for i in sorted(scores)])


def _as_triggers(sentence: Sentence) -> Sentence:
    return replace(sentence, triggers=[Span(i, i + 1, "V") for i in sorted(predicates(sentence))])


def _has_frames_on_triggers(sentence: Sentence) -> bool:
    triggers = sentence.triggers
    return triggers is not None and predicates(sentence) == {span.start for span in triggers}
