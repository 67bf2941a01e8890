"""Exports PyTorch models with seeded weights to ONNX files."""

import logging
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any

import torch
import torchvision
from torch import Tensor, nn

PICTURE = (3, 224, 224)


class Recurrent(nn.Module):
    """An LSTM, and dense layers on its last step or on every one."""

    def __init__(self, every_step: bool = False, **options: Any) -> None:
        super().__init__()
        self.every_step = every_step
        self.lstm = nn.LSTM(20, 48, **options)
        width = 48 * (1 + self.lstm.bidirectional)
        self.head = nn.Sequential(nn.Linear(width, 32), nn.ReLU(), nn.Linear(32, 10))

    def forward(self, steps: Tensor) -> Tensor:
        hidden, _ = self.lstm(steps)
        if not self.every_step:
            hidden = hidden[:, -1] if self.lstm.batch_first else hidden[-1]
        return self.head(hidden)


def block(inputs: int, outputs: int, dilation: int = 1) -> nn.Module:
    convolution = nn.Conv2d(inputs, outputs, 3, padding=dilation, dilation=dilation)
    return nn.Sequential(convolution, nn.BatchNorm2d(outputs), nn.ReLU())


class UNet(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.down = nn.ModuleList([block(3, 8), block(8, 16), block(16, 32)])
        self.up = nn.ModuleList([block(48, 16), block(24, 8)])
        self.head = nn.Sequential(nn.Conv2d(8, 2, 1), nn.Sigmoid())

    def forward(self, picture: Tensor) -> Tensor:
        skips = [self.down[0](picture)]
        for down in self.down[1:]:
            skips.append(down(nn.functional.max_pool2d(skips[-1], 2)))
        values = skips.pop()
        for up in self.up:
            values = up(torch.cat([nn.functional.interpolate(values, scale_factor=2.0), skips.pop()], 1))
        return self.head(values)


def long_memory() -> nn.Module:
    """Its input and forget gates stay open, so that hydrate's cells reach their limits."""
    model = Recurrent(every_step=True)
    model.lstm.bias_ih_l0.data[:96] = 8
    model.lstm.weight_ih_l0.data[96:144] *= 10
    model.lstm.weight_hh_l0.data *= 0.01
    return model


class FinalState(nn.Module):
    """Classifies by the last layer's final state in each direction."""

    def __init__(self) -> None:
        super().__init__()
        self.lstm = nn.LSTM(20, 48, num_layers=2, bidirectional=True, batch_first=True)
        self.head = nn.Linear(96, 10)

    def forward(self, steps: Tensor) -> Tensor:
        _, (final, _) = self.lstm(steps)
        return self.head(torch.cat([final[-2], final[-1]], 1)).softmax(1)


class Crnn(nn.Module):
    """Reads a picture's columns as steps, as text recognisers do."""

    def __init__(self) -> None:
        super().__init__()
        self.cnn = nn.Sequential(block(1, 8), nn.MaxPool2d(2), block(8, 16), nn.MaxPool2d((2, 1)))
        self.lstm = nn.LSTM(16 * 4, 24, bidirectional=True)
        self.head = nn.Linear(48, 11)

    def forward(self, picture: Tensor) -> Tensor:
        hidden, _ = self.lstm(self.cnn(picture).flatten(1, 2).permute(2, 0, 1))
        return self.head(hidden).log_softmax(2)


class SqueezeExcite(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.stem = nn.Sequential(nn.Conv2d(3, 16, 3, 2, 1), nn.SiLU())
        self.depthwise = nn.Sequential(nn.Conv2d(16, 16, 5, padding="same", groups=16), nn.Hardswish())
        self.gate = nn.Sequential(nn.Linear(16, 4), nn.ReLU6(), nn.Linear(4, 16), nn.Sigmoid())
        self.head = nn.Linear(16, 10)

    def forward(self, picture: Tensor) -> Tensor:
        stem = self.stem(picture)
        values = self.depthwise(stem)
        batch, channels = values.shape[:2]
        gate = self.gate(values.mean((2, 3))).view(batch, channels, 1, 1)
        return self.head((stem + values * gate.expand_as(values)).mean((2, 3)))


class Detector(nn.Module):
    """Has YOLO's slicing stem, split, pooling pyramid and two heads."""

    def __init__(self) -> None:
        super().__init__()
        self.stem = nn.Sequential(nn.Conv2d(12, 16, 3, padding=1), nn.Mish())
        self.branch = block(8, 8)
        self.down = nn.Sequential(nn.Conv2d(24, 16, 3, 2, 1), nn.LeakyReLU(0.1))
        self.heads = nn.ModuleList([nn.Conv2d(48, 12, 1), nn.Conv2d(72, 12, 1)])

    def forward(self, picture: Tensor) -> tuple[Tensor, ...]:
        phases = [picture[..., y::2, x::2] for x in range(2) for y in range(2)]
        left, right = self.stem(torch.cat(phases, 1)).chunk(2, 1)
        fine = torch.cat([left, right, right + self.branch(right)], 1)
        coarse = self.down(fine)
        coarse = torch.cat([coarse, *(nn.functional.max_pool2d(coarse, k, 1, k // 2) for k in (5, 9))], 1)
        fine = torch.cat([nn.functional.interpolate(coarse, size=fine.shape[2:]), fine], 1)
        maps = [head(values) for head, values in zip(self.heads, (coarse, fine), strict=True)]
        return tuple(m.view(-1, 3, 4, *m.shape[2:]).permute(0, 1, 3, 4, 2).sigmoid() for m in maps)


def activations() -> nn.Module:
    kinds = [nn.GELU(), nn.GELU("tanh"), nn.ELU(), nn.SELU(), nn.Softplus(), nn.Hardsigmoid(), nn.Hardtanh()]
    layers = [layer for kind in [*kinds, nn.PReLU(), nn.Softsign()] for layer in (nn.Linear(24, 24), kind)]
    return nn.Sequential(*layers)


def pools() -> nn.Module:
    return nn.Sequential(
        nn.ZeroPad2d((0, 1, 0, 1)),
        nn.Conv2d(3, 8, 3, 2),
        nn.MaxPool2d(3, 2, ceil_mode=True),
        nn.AvgPool2d(3, 1, 1, count_include_pad=False),
        nn.BatchNorm2d(8),
        nn.Conv2d(8, 16, (2, 4), padding="same"),
        nn.PixelShuffle(2),
        nn.AvgPool2d(3, 2, 1),
        nn.AvgPool2d(8),
        nn.Flatten(),
        nn.Dropout(),
        nn.Linear(16, 5),
    )


def dilated() -> nn.Module:
    return nn.Sequential(block(3, 16), block(16, 16, 2), block(16, 16, 4), nn.Conv2d(16, 5, 1))


def cnn_1d() -> nn.Module:
    first = [nn.Conv1d(4, 16, 7, stride=2, padding=3), nn.BatchNorm1d(16), nn.ReLU(), nn.MaxPool1d(2)]
    second = [nn.Conv1d(16, 32, 3), nn.LeakyReLU(0.1), nn.AdaptiveAvgPool1d(1)]
    return nn.Sequential(*first, *second, nn.Flatten(), nn.Linear(32, 6))


def mlp() -> nn.Module:
    first = [nn.Linear(40, 64), nn.BatchNorm1d(64), nn.ReLU()]
    return nn.Sequential(*first, nn.Linear(64, 32), nn.Tanh(), nn.Linear(32, 10))


def vision(name: str) -> Callable[[], nn.Module]:
    return lambda: getattr(torchvision.models, name)()


# How to build each, and the shape of its input, in which the batch is 0.
MODELS: dict[str, tuple[Callable[[], nn.Module], tuple[int, ...]]] = {
    "resnet18": (vision("resnet18"), (0, *PICTURE)),
    "resnet50": (vision("resnet50"), (0, *PICTURE)),
    "mobilenet_v3": (vision("mobilenet_v3_small"), (0, *PICTURE)),
    "efficientnet_b0": (vision("efficientnet_b0"), (0, *PICTURE)),
    "shufflenet_v2": (vision("shufflenet_v2_x0_5"), (0, *PICTURE)),
    "squeezenet": (vision("squeezenet1_1"), (0, *PICTURE)),
    "unet": (UNet, (0, 3, 48, 64)),
    "squeeze_excite": (SqueezeExcite, (0, 3, 32, 32)),
    "detector": (Detector, (0, 3, 32, 48)),
    "pools": (pools, (0, 3, 64, 64)),
    "activations": (activations, (0, 24)),
    "crnn": (Crnn, (0, 1, 16, 40)),
    "lstm_final_state": (FinalState, (0, 12, 20)),
    "dilated": (dilated, (0, 3, 32, 40)),
    "cnn_1d": (cnn_1d, (0, 4, 128)),
    "mlp": (mlp, (0, 40)),
    "lstm": (Recurrent, (12, 0, 20)),
    "lstm_long": (long_memory, (300, 0, 20)),
    "lstm_stacked": (lambda: Recurrent(num_layers=2, batch_first=True), (0, 12, 20)),
    "lstm_bidirectional": (lambda: Recurrent(True, num_layers=2, bidirectional=True), (12, 0, 20)),
    "lstm_batch_first": (lambda: Recurrent(True, batch_first=True), (0, 12, 20)),
}


def sample(shape: tuple[int, ...], batch: int) -> Tensor:
    return torch.randn([side or batch for side in shape])


def seeded(name: str) -> nn.Module:
    """A fresh model's batch norms do nothing, and its outputs may be too small to compare."""
    torch.manual_seed(1)
    build, shape = MODELS[name]
    model = build()
    for module in model.modules():
        if isinstance(module, nn.Conv1d | nn.Conv2d | nn.Linear):
            nn.init.kaiming_normal_(module.weight)
            if module.bias is not None:
                nn.init.normal_(module.bias, std=0.1)
        elif isinstance(module, nn.BatchNorm1d | nn.BatchNorm2d):
            nn.init.uniform_(module.weight, 0.3, 0.8)
            nn.init.normal_(module.bias, 0.2, 0.2)
            module.momentum = 1
    with torch.no_grad():
        model.train()(sample(shape, 2 if len(shape) == 4 else 32))
    return model.eval()


# Of PyTorch's older exporter, and of its newer, which keeps the weights in a file of their own.
WAYS: dict[str, dict[str, Any]] = {
    "opset17": {"dynamo": False, "opset_version": 17},
    "opset11_any_batch": {"dynamo": False, "opset_version": 11},
    "dynamo": {"dynamo": True},
}


def export(name: str, way: str, folder: Path) -> None:
    shape, any_batch = MODELS[name][1], way.endswith("any_batch")
    torch.onnx.export(
        seeded(name),
        (sample(shape, 2 if any_batch else 1),),
        str(folder / f"{name}_{way}.onnx"),
        input_names=["input"],
        dynamic_axes={"input": {shape.index(0): "batch"}} if any_batch else None,
        verbose=False,
        **WAYS[way],
    )


def export_all(folder: Path, every_way: bool) -> None:
    warnings.simplefilter("ignore")  # of the tracer, on sizes that it takes as fixed
    logging.disable(logging.WARNING)
    for name in MODELS:
        for way in WAYS if every_way else ["opset17"]:
            export(name, way, folder)
