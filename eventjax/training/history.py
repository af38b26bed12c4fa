"""A run's epochs as JSONL, for TensorBoard and in the log."""

import json
import logging
import shutil
from pathlib import Path
from typing import Any

log = logging.getLogger(__name__)


class History:
    """Starts from the checkpoint's epochs, so a run that was killed leaves no epoch twice."""

    def __init__(self, workdir: Path, epochs: list[dict[str, Any]]) -> None:
        from tensorboardX import SummaryWriter

        self._path = workdir / "history.jsonl"
        self._path.write_text("")
        shutil.rmtree(workdir / "tensorboard", ignore_errors=True)
        self._board = SummaryWriter(str(workdir / "tensorboard"))
        for epoch in epochs:
            self._write(epoch)

    def close(self) -> None:
        self._board.close()

    def add(self, epoch: dict[str, Any], best: bool) -> None:
        self._write(epoch)
        train, dev = epoch["train"], epoch["dev"]
        terms = {name[5:]: value for name, value in dev.items() if name.startswith("loss/")}
        parts = ", ".join(f"{name} {value:.4f}" for name, value in terms.items())
        log.info(
            f"epoch {epoch['epoch']:>3}  train loss {train['loss']:.4f} F1 {100 * train['f1']:5.2f}"
            f"  dev loss {dev['loss']:.4f} F1 {100 * dev['f1']:5.2f}"
            f"  {epoch['tokens_per_second']:>7,.0f} tokens/s{'  best' if best else ''}"
            + (f"  ({parts})" if len(terms) > 1 else "")
        )

    def _write(self, epoch: dict[str, Any]) -> None:
        with self._path.open("a") as stream:
            print(json.dumps(epoch), file=stream)
        self._board.add_scalar("tokens_per_second", epoch["tokens_per_second"], epoch["step"])
        for split in "train", "dev":
            for name, value in epoch[split].items():
                self._board.add_scalar(f"{split}/{name}", value, epoch["step"])
        self._board.flush()
