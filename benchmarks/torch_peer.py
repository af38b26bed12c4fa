"""Training and prediction passes in PyTorch, over the sentences of an eventjax workload."""

from collections.abc import Callable

import numpy as np
import torch
from torch import Tensor, nn

from benchmarks.torch_tagger import TorchTagger
from eventjax.config import Fields
from eventjax.model.examples import Examples
from eventjax.packing.rows import Layout, Packing
from eventjax.timing import Workload


class Peer:
    """Usual PyTorch shuffles, pads and packs. Strong PyTorch sorts by length and stays dense.

    Batches are built and put on the device beforehand, which eventjax's timings do not get.
    """

    def __init__(
        self,
        work: Workload,
        make_crf: Callable[[int], nn.Module],
        strong: bool,
        half: bool = False,
    ) -> None:
        settings, featuriser = Fields(work.model.config.resolved), work.model.featuriser
        (task,) = work.model.tasks.values()
        examples = work.model.examples(work.documents[task.name], task, gold=True)
        sizes = {"words": len(featuriser.vocabularies["words"]), "labels": len(task.labels)}
        self.device = "cuda" if work.model.devices.platform == "gpu" else "cpu"
        self.clip_norm, self.half = settings.clip_norm, half
        vector_size = 0 if featuriser.vectors is None else featuriser.vectors.dim
        model = TorchTagger(settings, sizes, vector_size, make_crf, packed=not strong)
        self.model = model.to(self.device)
        self.optimiser = torch.optim.Adam(model.parameters(), fused=strong)
        self.rng = np.random.default_rng(settings.seed)

        def batches(tokens: int) -> list[dict[str, Tensor]]:
            lengths = examples.lengths
            groups = _sorted(lengths, tokens) if strong else _shuffled(lengths, tokens, self.rng)
            return [padded(examples, group, self.device) for group in groups]

        self.train_batches = batches(settings.batch_tokens)
        self.predict_batches = batches(work.model._shapes(work.tokens).tokens)

    def train(self) -> None:
        self.model.train()
        for index in self.rng.permutation(len(self.train_batches)):
            with torch.autocast(self.device, torch.bfloat16, enabled=self.half):
                loss = self.model.loss(self.train_batches[index])
            self.optimiser.zero_grad()
            loss.backward()
            if self.clip_norm:
                nn.utils.clip_grad_norm_(self.model.parameters(), self.clip_norm, foreach=True)
            self.optimiser.step()
        if self.device == "cuda":
            torch.cuda.synchronize()

    def predict(self) -> None:
        self.model.eval()
        with torch.inference_mode(), torch.autocast(self.device, torch.bfloat16, enabled=self.half):
            for batch in self.predict_batches:
                self.model.decode(batch)


def padded(examples: Examples, sequences: list[int], device: str) -> dict[str, Tensor]:
    """A batch with one sequence in each row."""
    lengths = examples.lengths[sequences]
    layout = Layout(Packing(lengths.max(), [[s] for s in sequences]), examples.lengths)
    tokens, _, heads = examples.batch(layout)
    arrays = tokens | heads[examples.task.name]
    arrays["mask"] = arrays.pop("segments") >= 0
    if "predicates" in arrays:
        arrays["predicates"] = arrays["predicates"][:1]
    batch = {
        name: torch.as_tensor(a.astype(int) if a.dtype == np.int32 else a, device=device)
        for name, a in arrays.items()
    }
    return batch | {"lengths": torch.as_tensor(lengths)}


def _sorted(lengths: np.ndarray, tokens: int) -> list[list[int]]:
    order = np.argsort(lengths, kind="stable")
    cuts = np.flatnonzero(np.diff(lengths[order].cumsum() // tokens)) + 1
    return [group.tolist() for group in np.split(order, cuts)]


def _shuffled(lengths: np.ndarray, tokens: int, rng: np.random.Generator) -> list[list[int]]:
    count = max(1, round(lengths.sum() / tokens))
    return [group.tolist() for group in np.array_split(rng.permutation(len(lengths)), count)]
