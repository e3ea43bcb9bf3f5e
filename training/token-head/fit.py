"""Fits a head on token states to those that fit.ts wrote, and saves it as ONNX with 8-bit weights.

Usage: fit.py FOLDER HEAD.onnx SEED EPOCHS
"""

import json
import random
import sys
import warnings
from pathlib import Path

import numpy as np
import torch
from onnxruntime.quantization import quantize_dynamic
from torch import Tensor, nn
from torch.nn import functional

WIDTH = 160
HIDDEN = 96
BATCH = 48
RATE = 0.003
DECAY = 0.1
DROPOUT = 0.25
UNASKED = -1
HALF_IS_FASTER = torch.cpu.get_capabilities().get("amx_bf16", False)


class Head(nn.Module):
    """Narrows each token's state, and reads the tokens in both directions."""

    def __init__(self, sample: Tensor, outputs: int) -> None:
        super().__init__()
        self.register_buffer("centre", sample.mean(0))
        self.register_buffer("spread", sample.std(0) + 1e-3)
        self.dropout = nn.Dropout(DROPOUT)
        self.narrow = nn.Sequential(nn.Linear(sample.shape[1], WIDTH), nn.LayerNorm(WIDTH), nn.GELU())
        self.read = nn.LSTM(WIDTH, HIDDEN, num_layers=2, dropout=DROPOUT, bidirectional=True, batch_first=True)
        # A frame may stand far from what it takes back, so each token is also shown the whole text.
        self.mix = nn.Sequential(nn.Linear(WIDTH + 4 * HIDDEN, WIDTH), nn.GELU())
        self.decide = nn.Linear(WIDTH, outputs)

    def forward(self, states: Tensor) -> Tensor:
        tokens = self.dropout(self.narrow((states - self.centre) / self.spread))
        context, _ = self.read(tokens)
        whole = context.amax(1, keepdim=True).expand_as(context)
        return self.decide(self.mix(self.dropout(torch.cat([tokens, context, whole], 2))))


def batches_of(lengths: list[int]) -> list[list[int]]:
    """Examples of one length go together, so that nothing is padded."""
    by_length: dict[int, list[int]] = {}
    for example in random.sample(range(len(lengths)), len(lengths)):
        by_length.setdefault(lengths[example], []).append(example)
    batches = [group[at : at + BATCH] for group in by_length.values() for at in range(0, len(group), BATCH)]
    return random.sample(batches, len(batches))


def loss_of(logits: Tensor, targets: Tensor, widths: list[int]) -> Tensor:
    parts = zip(logits.flatten(0, 1).split(widths, 1), targets.flatten(0, 1).unbind(1), strict=True)
    losses = [functional.cross_entropy(own, target, ignore_index=UNASKED, reduction="sum") for own, target in parts]
    return torch.stack(losses).sum() / BATCH


def fit(folder: Path, rounds: int) -> Head:
    layout = json.loads((folder / "targets.json").read_text())
    targets = [torch.tensor(rows) for rows in layout["targets"]]
    lengths = [len(rows) for rows in targets]
    cells = torch.from_numpy(np.fromfile(folder / "states.bin", np.int16)).view(torch.bfloat16)
    tokens = cells.view(sum(lengths), -1)
    states = tokens.split(lengths)

    head = Head(tokens[::50].float(), sum(layout["widths"]))
    epochs = [batches_of(lengths) for _ in range(rounds)]
    optimiser = torch.optim.AdamW(head.parameters(), weight_decay=DECAY, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, RATE, sum(map(len, epochs)), pct_start=0.1)
    for number, batches in enumerate(epochs, 1):
        total = 0.0
        for batch in batches:
            with torch.autocast("cpu", torch.bfloat16, enabled=HALF_IS_FASTER):
                logits = head(torch.stack([states[example] for example in batch]))
            loss = loss_of(logits.float(), torch.stack([targets[example] for example in batch]), layout["widths"])
            optimiser.zero_grad()
            loss.backward()
            nn.utils.clip_grad_norm_(head.parameters(), 5)
            optimiser.step()
            schedule.step()
            total += loss.item()
        print(f"{folder.name} head, epoch {number} of {rounds}: loss {total / len(batches):.3f}", flush=True)
    return head.eval()


def save(head: Head, folder: Path, file: str) -> None:
    exact = folder / "exact.onnx"
    sample = head.centre.expand(1, 8, -1)
    with warnings.catch_warnings(action="ignore"):
        torch.onnx.export(
            head,
            (sample,),
            exact,
            input_names=["states"],
            output_names=["logits"],
            dynamic_axes={"states": {1: "tokens"}, "logits": {1: "tokens"}},
            opset_version=17,
            dynamo=False,
        )
    # Seven bits: on processors without VNNI, the integer product saturates with eight.
    quantize_dynamic(exact, file, per_channel=True, reduce_range=True)


if __name__ == "__main__":
    folder, file, seed, rounds = sys.argv[1:]
    random.seed(int(seed))
    torch.manual_seed(int(seed))
    save(fit(Path(folder), int(rounds)), Path(folder), file)
