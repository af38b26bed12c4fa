"""Training and prediction passes in PyTorch, over the sentences of an eventjax workload."""

from collections.abc import Callable

import numpy as np
import torch
from torch import Tensor, nn

from benchmarks.torch_tagger import TorchTagger
from eventjax.packing.rows import Layout, Plan
from eventjax.tasks.examples import Examples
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
        settings, lexicon = work.labeller.settings, work.labeller.lexicon
        self.device = "cuda" if work.labeller.devices.platform == "gpu" else "cpu"
        self.clip_norm, self.half = settings.clip_norm, half
        vector_size = 0 if lexicon.vectors is None else lexicon.vectors.dim
        model = TorchTagger(settings, lexicon.sizes, vector_size, make_crf, packed=not strong)
        self.model = model.to(self.device)
        self.optimiser = torch.optim.Adam(model.parameters(), fused=strong)
        self.rng = np.random.default_rng(settings.seed)

        def batches(tokens: int) -> list[dict[str, Tensor]]:
            lengths = work.examples.lengths
            groups = _sorted(lengths, tokens) if strong else _shuffled(lengths, tokens, self.rng)
            return [padded(work.examples, group, self.device) for group in groups]

        self.train_batches = batches(settings.batch_tokens)
        self.predict_batches = batches(work.labeller.shapes(work.tokens).tokens)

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
    arrays = examples.batch(Layout(Plan(lengths.max(), [[s] for s in sequences]), examples.lengths))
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
