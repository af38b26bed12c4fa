"""eventjax's tagger as it would be written in PyTorch, for the settings that are compared."""

from collections.abc import Callable, Mapping

import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pack_padded_sequence, pad_packed_sequence

from eventjax.config import Fields
from eventjax.errors import UserError
from eventjax.heads.arguments import MARK_SIZE

UNSUPPORTED = (
    *("characters", "entities", "distance", "peepholes", "tune_vectors"),
    *("input_dropout", "word_dropout", "averaging", "layer_norm", "word_path"),
)


class TorchTagger(nn.Module):
    """With `packed`, no layer reads the padding. Without it, a backward layer reads the little
    padding of a length-sorted batch: not quite the same model, but PyTorch's fastest."""

    def __init__(
        self,
        settings: Fields,
        sizes: Mapping[str, int],
        vector_size: int,
        make_crf: Callable[[int], nn.Module],
        packed: bool,
    ) -> None:
        super().__init__()
        extras = [name for name in UNSUPPORTED if getattr(settings, name)]
        if extras or settings.cell == "highway":
            raise UserError(f"The PyTorch peer has no {', '.join(extras) or 'highway cell'}.")
        self.settings, self.packed = settings, packed
        size = vector_size or settings.word_size
        self.words = None if vector_size else nn.Embedding(sizes["words"], size)
        self.mark = None
        if settings.task == "frames":
            self.mark = nn.Embedding(2, MARK_SIZE)
            size += size * (settings.context + 1) + MARK_SIZE
        both = settings.direction == "both"
        width, cell = settings.hidden * (1 + both), {"lstm": nn.LSTM, "gru": nn.GRU}[settings.cell]
        self.layers = nn.ModuleList(
            cell(width if depth else size, settings.hidden, bidirectional=both)
            for depth in range(settings.layers)
        )
        self.dropout = nn.Dropout(settings.dropout)
        self.output = nn.Linear(width, 2 * sizes["labels"])
        self.crf = make_crf(2 * sizes["labels"]) if settings.crf else None

    def forward(self, batch: Mapping[str, Tensor]) -> Tensor:
        x = self.words(batch["words"]) if self.words else batch["vectors"]
        if self.mark:
            x = torch.cat([x, *self._predicate_features(x, batch)], dim=-1)
        for depth, layer in enumerate(self.layers):
            backward = self.settings.direction == "alternating" and depth % 2 == 1
            y = self._run(layer, self._flip(x, batch) if backward else x, batch)
            y = self.dropout(self._flip(y, batch) if backward else y)
            x = x + y if self.settings.residual and depth else y
        return self.output(x).float()

    def loss(self, batch: Mapping[str, Tensor]) -> Tensor:
        emissions, tags, mask = self(batch), batch["tags"], batch["mask"]
        if self.crf:
            return -self.crf(emissions, tags, mask) / mask.sum()
        targets = tags.masked_fill(~mask, -100)
        return nn.functional.cross_entropy(emissions.flatten(0, 1), targets.flatten())

    def decode(self, batch: Mapping[str, Tensor]) -> list[list[int]]:
        emissions = self(batch)
        if self.crf:
            return self.crf.decode(emissions, batch["mask"])
        return emissions.argmax(-1).T.tolist()

    def _predicate_features(self, words: Tensor, batch: Mapping[str, Tensor]) -> list[Tensor]:
        (time, rows), reach = batch["mask"].shape, self.settings.context // 2
        steps = torch.arange(max(time, rows, 2 * reach + 1), device=words.device)
        predicates = batch["predicates"]  # [1, rows]
        mark = self.mark(((steps[:time, None] - predicates).abs() > reach).long())
        times = torch.cat([predicates, predicates + steps[: 2 * reach + 1, None] - reach])
        real = (times >= 0) & (times < batch["mask"].sum(0))
        context = words[times.clamp(0, time - 1), steps[:rows]] * real[..., None]
        return [mark, context.transpose(0, 1).flatten(1).expand(time, -1, -1)]

    def _run(self, layer: nn.Module, x: Tensor, batch: Mapping[str, Tensor]) -> Tensor:
        if not self.packed:
            return layer(x)[0]
        packed = pack_padded_sequence(x, batch["lengths"], enforce_sorted=False)
        return pad_packed_sequence(layer(packed)[0])[0]

    def _flip(self, x: Tensor, batch: Mapping[str, Tensor]) -> Tensor:
        if not self.packed:
            return x.flip(0)
        times = batch["mask"].sum(0) - 1 - torch.arange(len(x), device=x.device)[:, None]
        return x.gather(0, (times % len(x))[..., None].expand_as(x))
