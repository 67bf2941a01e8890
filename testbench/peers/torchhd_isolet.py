"""Times torchhd on the job that `hydrate enroll --retrain 0` and `hydrate eval` do, and prints it as JSON."""

import json
import sys
import time

import numpy as np
import torch
import torchhd

DIMENSIONS, LEVELS = 4096, 256
ROWS_AT_ONCE = 1  # the fastest here, since a row's bound vectors take 10 MB


def read(file: str) -> tuple[torch.Tensor, torch.Tensor]:
    table = torch.from_numpy(np.loadtxt(file, delimiter=",", dtype=np.float32))
    return table[:, :-1], table[:, -1].long() - 1


def main(train_file: str, test_file: str) -> None:
    began = time.perf_counter()
    torch.set_grad_enabled(False)
    torch.manual_seed(1)
    train, train_labels = read(train_file)
    test, test_labels = read(test_file)
    positions = torchhd.embeddings.Random(train.shape[1], DIMENSIONS)
    levels = torchhd.embeddings.Level(LEVELS, DIMENSIONS, low=-1, high=1)

    def encode(rows: torch.Tensor) -> torch.Tensor:
        encoded = torch.empty(len(rows), DIMENSIONS)
        for some, bundles in zip(rows.split(ROWS_AT_ONCE), encoded.split(ROWS_AT_ONCE), strict=True):
            bundles.copy_(torchhd.hash_table(positions.weight, levels(some)))
        return encoded.sign_()

    model = torchhd.models.Centroid(DIMENSIONS, int(train_labels.max()) + 1)
    model.add(encode(train), train_labels)
    model.weight.sign_()
    accuracy = (model(encode(test), dot=True).argmax(1) == test_labels).float().mean()
    print(json.dumps({"accuracy": float(accuracy), "host_seconds": time.perf_counter() - began}))


if __name__ == "__main__":
    main(*sys.argv[1:])
