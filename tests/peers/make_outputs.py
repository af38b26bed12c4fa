"""Writes outputs.npz: what transformers and PyTorch compute on tiny models.

    pip install pytest pytorch-crf torch transformers
    python -m tests.peers.make_outputs

The stored file is from transformers 5.27.1, PyTorch 2.13.0 and pytorch-crf 0.7.2.
"""

import tempfile
from pathlib import Path

import numpy as np
import torch
import transformers
from torch.nn.utils.rnn import pack_padded_sequence, pad_packed_sequence
from torchcrf import CRF

from tests.encoder_fixture import write_encoder
from tests.peers.cases import ACTIVATIONS, HIDDEN, LABELS, LENGTHS, OUTPUTS, SENTENCES, TAGS


def bert(activation):
    """For each sentence, the states [layers + 1, pieces, hidden] and each word's piece count."""
    with tempfile.TemporaryDirectory() as name:
        folder = write_encoder(Path(name), hidden_act=activation)
        tokenizer = transformers.AutoTokenizer.from_pretrained(folder)
        model = transformers.AutoModel.from_pretrained(folder)
        for number, words in enumerate(SENTENCES):
            batch = tokenizer(words, is_split_into_words=True, return_tensors="pt")
            layers = model(**batch, output_hidden_states=True).hidden_states
            yield f"states{number}", torch.stack(layers)[:, 0, 1:-1]
            yield f"pieces{number}", torch.tensor(batch.word_ids()[1:-1]).bincount()


def tagger(cell):
    """Two bidirectional layers under a CRF: the weights, the input and all that follows."""
    model = torch.nn.ModuleDict(
        {
            "rnn": cell(4, HIDDEN, num_layers=2, bidirectional=True),
            "output": torch.nn.Linear(2 * HIDDEN, 2 * LABELS),
            "crf": CRF(2 * LABELS),
        }
    )
    rnn, output, crf = model.values()
    with torch.no_grad():
        for weights in model.parameters():
            weights.normal_(0, 0.7)
        # BIO: no sentence starts inside a span, O has no inside, and an inside keeps its label.
        crf.start_transitions[LABELS:] = output.bias[LABELS] = -1e4
        crf.transitions[:, LABELS:][~torch.eye(LABELS, dtype=bool).repeat(2, 1)] = -1e4
    x = torch.randn(max(LENGTHS), len(LENGTHS), 4, requires_grad=True)
    mask = torch.arange(len(x))[:, None] < torch.tensor(LENGTHS)
    states, _ = pad_packed_sequence(rnn(pack_padded_sequence(x, LENGTHS))[0])
    loss = -crf(output(states), torch.tensor(TAGS), mask)
    loss.backward()
    best = [tag for path in crf.decode(output(states), mask) for tag in path]
    yield from model.state_dict().items()
    yield from {"x": x, "states": states, "loss": loss, "d_x": x.grad}.items()
    yield "best", torch.tensor(best)


if __name__ == "__main__":
    torch.manual_seed(0)
    models = {activation: bert(activation) for activation in ACTIVATIONS}
    models |= {"lstm": tagger(torch.nn.LSTM), "gru": tagger(torch.nn.GRU)}
    arrays = {
        f"{model}/{name}": tensor.detach().numpy()
        for model, tensors in models.items()
        for name, tensor in tensors
    }
    np.savez_compressed(OUTPUTS, **arrays)
