"""Small ONNX graphs of random operators, attributes and opsets, all of which hydrate should read."""

import math
import random
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper

from runtime import Failure, run_model

LARGEST = 20_000  # elements of a value


class Graph:
    """Each step adds a node on `value`. ONNX Runtime gives its shape, or rejects the step."""

    def __init__(self, seed: int) -> None:
        self.dice, self.noise = random.Random(seed), np.random.default_rng(seed)
        self.opset = self.dice.choice([9, 11, 13, 17, 18, 21])
        self.nodes: list[onnx.NodeProto] = []
        self.constants: list[TensorProto] = []
        self.value = "input"
        self.shapes = {"input": [1, *self.sizes(self.dice.choice([1, 2, 2, 3, 3, 3, 3]), 2, 12)]}

    @property
    def shape(self) -> list[int]:
        return self.shapes[self.value]

    def sizes(self, count: int, least: int, most: int) -> list[int]:
        return [self.dice.randint(least, most) for _ in range(count)]

    def axis(self) -> int:
        axis = self.dice.randrange(1, len(self.shape))
        return axis - len(self.shape) * (self.opset >= 11 and self.dice.random() < 0.3)

    def constant(self, values: Any, kind: type = np.int64) -> str:
        self.constants.append(numpy_helper.from_array(np.array(values, kind), f"c{len(self.constants)}"))
        return str(self.constants[-1].name)

    def weights(self, *shape: int) -> str:
        return self.constant(self.noise.normal(size=shape) / math.sqrt(math.prod(shape[1:])), np.float32)

    def model(self) -> onnx.ModelProto:
        source = helper.make_tensor_value_info("input", TensorProto.FLOAT, self.shapes["input"])
        result = helper.make_tensor_value_info(self.value, TensorProto.FLOAT, None)
        graph = helper.make_graph(self.nodes, "random", [source], [result], self.constants)
        return helper.make_model(graph, ir_version=8, opset_imports=[helper.make_opsetid("", self.opset)])

    def add(self, operation: str, *others: str, swap: bool = False, **attributes: Any) -> None:
        inputs = [*others, self.value] if swap else [self.value, *others]
        self.value = f"v{len(self.nodes)}"
        self.nodes.append(helper.make_node(operation, inputs, [self.value], self.value, **attributes))
        sample = np.random.default_rng(1).standard_normal(self.shapes["input"], np.float32)
        values = run_model(self.model(), {"input": sample}, optimised=False)[self.value]
        if not (1 < values.size <= LARGEST and values.ndim > 1 and 1e-2 < np.abs(values).max() < 1e3):
            raise Failure("the value is too small or too large to compare")
        self.shapes[self.value] = list(values.shape)

    def add_with_lists(self, operation: str, inputs_since: int, lists: dict[str, Any], **others: Any) -> None:
        if self.opset < inputs_since:
            self.add(operation, **lists, **others)
        else:
            self.add(operation, *map(self.constant, lists.values()), **others)

    def window(self, dilates: bool) -> dict[str, Any]:
        count = len(self.shape) - 2
        if count not in (1, 2):
            raise Failure("a window needs one or two axes")
        kernel = [self.dice.randint(1, min(side, 4)) for side in self.shape[2:]]
        window: dict[str, Any] = {"kernel_shape": kernel, "strides": self.sizes(count, 1, 3)}
        if self.dice.random() < 0.3:
            window["strides"] = list(map(min, window["strides"], kernel))
            return window | {"auto_pad": self.dice.choice(["SAME_UPPER", "SAME_LOWER", "VALID"])}
        if dilates and self.dice.random() < 0.3:
            window["dilations"] = [
                1 + (2 * taps <= side) for taps, side in zip(kernel, self.shape[2:], strict=True)
            ]
        return window | {"pads": [self.dice.randrange(side) for side in kernel * 2]}

    def convolution(self) -> None:
        window, channels = self.window(dilates=True), self.shape[1]
        groups = self.dice.choice([count for count in range(1, channels + 1) if channels % count == 0])
        outputs = groups * self.dice.randint(1, 3)
        weights = self.weights(outputs, channels // groups, *window["kernel_shape"])
        self.add("Conv", weights, *[self.weights(outputs)] * self.dice.randrange(2), group=groups, **window)

    def pool(self) -> None:
        operation = self.dice.choice(["MaxPool", "AveragePool"])
        window = self.window(dilates=operation == "MaxPool")
        if self.opset >= 11 and "pads" in window:
            window["ceil_mode"] = self.dice.randrange(2)
        if operation == "AveragePool":
            window["count_include_pad"] = self.dice.randrange(2)
        self.add(operation, **window)

    def reduction(self) -> None:
        operation = self.dice.choice(["ReduceMean", "ReduceMax"])
        self.add_with_lists(operation, 18, {"axes": [self.axis()]}, keepdims=self.dice.randrange(2))

    def dense(self) -> None:
        inputs, outputs = self.shape[-1], self.dice.randint(2, 9)
        if len(self.shape) > 2:
            self.add("MatMul", self.weights(inputs, outputs))
        else:
            self.add(
                "Gemm", self.weights(outputs, inputs), self.weights(outputs), alpha=0.5, beta=2.0, transB=1
            )

    def batch_norm(self) -> None:
        channels = self.shape[1]
        variance = self.constant(self.noise.uniform(0.5, 2, channels), np.float32)
        self.add("BatchNormalization", *(self.weights(channels) for _ in range(3)), variance, epsilon=0.01)

    def activation(self) -> None:
        self.add(
            self.dice.choice(["Relu", "Relu", "Sigmoid", "Tanh", "LeakyRelu", "HardSigmoid", "Elu", "Neg"])
        )

    def arithmetic(self) -> None:
        def broadcasts(shape: list[int]) -> bool:
            return len(shape) == len(self.shape) and all(
                a in (1, b) for a, b in zip(shape, self.shape, strict=True)
            )

        if self.dice.random() < 0.6:
            other = self.dice.choice([name for name, shape in self.shapes.items() if broadcasts(shape)])
        else:
            shape = [self.dice.choice([1, side]) for side in self.shape]
            other = self.weights(*shape[self.dice.randint(0, len(shape)) :])
        self.add(self.dice.choice(["Add", "Sub", "Mul"]), other, swap=self.dice.random() < 0.5)

    def concatenation(self) -> None:
        axis = self.axis()
        rest = {
            name: np.delete(shape, axis % len(self.shape)).tolist()
            for name, shape in self.shapes.items()
            if len(shape) == len(self.shape)
        }
        others = [name for name in rest if rest[name] == rest[self.value]]
        self.add("Concat", *self.dice.choices(others, k=self.dice.randint(1, 2)), axis=axis)

    def transposition(self) -> None:
        rank = len(self.shape)
        self.add("Transpose", perm=[0, *self.dice.sample(range(1, rank), rank - 1)])

    def reshaping(self) -> None:
        sizes, rest = [1], math.prod(self.shape)
        for _ in range(self.dice.randrange(4)):
            sizes.append(self.dice.choice([size for size in range(1, 13) if rest % size == 0]))
            rest //= sizes[-1]
        self.add("Reshape", self.constant([*sizes, -1]))

    def slicing(self) -> None:
        start, end = self.sizes(2, -8, 12)
        lists = {"starts": [start], "ends": [end], "axes": [self.axis()]}
        if self.opset >= 11:
            lists["steps"] = [self.dice.choice([1, 1, 2, -1, -3])]
        self.add_with_lists("Slice", 11, lists)

    def padding(self) -> None:
        before, after = ([0, *self.sizes(len(self.shape) - 1, 0, 1)] for _ in range(2))
        self.add_with_lists("Pad", 11, {"pads": before + after}, mode=self.dice.choice(["constant", "edge"]))

    def resizing(self) -> None:
        scales = [1, 1, *self.dice.choices([1, 2, 3, 1.5, 0.5], k=len(self.shape) - 2)]
        self.add(
            "Resize",
            self.constant([], np.float32),
            self.constant(scales, np.float32),
            coordinate_transformation_mode=self.dice.choice(
                ["asymmetric", "half_pixel", "pytorch_half_pixel"]
            ),
            nearest_mode=self.dice.choice(["floor", "ceil", "round_prefer_floor", "round_prefer_ceil"]),
        )

    def lstm(self) -> None:
        direction = self.dice.choice(["forward", "reverse", "bidirectional"])
        count, hidden = 1 + (direction == "bidirectional"), self.dice.randint(2, 9)
        self.add("Transpose", perm=[1, 0, 2])
        weights = [self.weights(count, 4 * hidden, width) for width in (self.shape[2], hidden)]
        self.add("LSTM", *weights, self.weights(count, 8 * hidden), hidden_size=hidden, direction=direction)
        self.add("Transpose", perm=[2, 0, 1, 3])


def random_graph(seed: int) -> onnx.ModelProto:
    graph = Graph(seed)
    computing = [graph.convolution, graph.dense, graph.pool, graph.reduction, graph.lstm]
    by_element = [graph.batch_norm, graph.activation, graph.arithmetic]
    moving = [graph.transposition, graph.reshaping, graph.slicing, graph.padding, graph.resizing]
    steps = [*computing, *by_element, *by_element, *moving, graph.concatenation, graph.convolution]
    length = graph.dice.randint(2, 10)
    while len(graph.nodes) < length:
        count, value, shapes = len(graph.nodes), graph.value, dict(graph.shapes)
        try:
            graph.dice.choice(steps)()
        except Failure:
            graph.nodes, graph.value, graph.shapes = graph.nodes[:count], value, shapes
    return graph.model()


def write_all(folder: Path, count: int) -> None:
    for seed in range(1, count + 1):
        onnx.save(random_graph(seed), folder / f"graph{seed}.onnx")
