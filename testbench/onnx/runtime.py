"""What the checks of imports and of exports share."""

from typing import Any

import onnx
import onnxruntime


class Failure(Exception):
    """hydrate refused a network, or ONNX Runtime does not agree with it."""


def run_model(model: onnx.ModelProto, inputs: dict[str, Any], optimised: bool) -> dict[str, Any]:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.log_severity_level = 4
    if not optimised:
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    names = [output.name for output in model.graph.output]
    try:
        outputs = onnxruntime.InferenceSession(model.SerializeToString(), options).run(names, inputs)
    except Exception as error:  # its errors have no base of their own
        raise Failure(f"ONNX Runtime cannot run it: {error}") from error
    return dict(zip(names, outputs, strict=True))
