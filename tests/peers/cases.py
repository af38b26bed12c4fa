"""The inputs that transformers and PyTorch were given, and their stored outputs."""

from pathlib import Path

import numpy as np

OUTPUTS = Path(__file__).with_name("outputs.npz")

ACTIVATIONS = ["gelu", "gelu_new", "relu"]
SENTENCES = [
    ["The", "flood", "caused", "the", "dam", "to", "burst", "."],
    ["rain"],
    ["Dams", "don't", "burst", "in", "2024", "\N{SNOWMAN}"],
]

HIDDEN, LABELS, LENGTHS = 5, 3, [6, 4, 1]
TAGS = np.array([[1, 4, 4, 0, 2, 1], [0, 2, 5, 2, 0, 0], [1, 0, 0, 0, 0, 0]]).T


def stored(model):
    with np.load(OUTPUTS) as file:
        return {key.partition("/")[2]: file[key] for key in file if key.startswith(f"{model}/")}
