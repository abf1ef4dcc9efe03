"""An ONNX graph, written a node at a time."""

from typing import Any

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper
from torch import Tensor

# The oldest with LayerNormalization, so that runtimes from 2022 on can read it.
OPSET, IR_VERSION = 17, 8
HALF_LIMIT = float(np.finfo(np.float16).max)


class Graph:
    """Values are known by name. Any other input is stored as a constant."""

    def __init__(self) -> None:
        self.model = helper.make_model(
            onnx.GraphProto(name="trainathon"),
            producer_name="trainathon",
            ir_version=IR_VERSION,
            opset_imports=[helper.make_opsetid("", OPSET)],
        )

    def __call__(self, operator: str, *inputs: Any, **attributes: Any) -> str:
        names = [each if isinstance(each, str) else self._constant(each) for each in inputs]
        result = f"{operator}_{len(self.model.graph.node)}"
        self.model.graph.node.append(helper.make_node(operator, names, [result], **attributes))
        return result

    def halved(self, weights: Tensor) -> Any:
        """A constant that is stored in half the space, and widened as it is loaded."""
        if weights.abs().max() > HALF_LIMIT:
            return weights
        return self("Cast", self._store(weights.detach().cpu().half().numpy()), to=TensorProto.FLOAT)

    def take_bytes(self, name: str, shape: list[int | str]) -> str:
        self.model.graph.input.append(helper.make_tensor_value_info(name, TensorProto.UINT8, shape))
        return self("Cast", name, to=TensorProto.FLOAT)

    def give(self, value: str, name: str, shape: list[int | str]) -> onnx.ModelProto:
        self.model.graph.node.append(helper.make_node("Identity", [value], [name]))
        self.model.graph.output.append(helper.make_tensor_value_info(name, TensorProto.FLOAT, shape))
        return self.model

    def _constant(self, value: Any) -> str:
        array = value.detach().cpu().float().numpy() if isinstance(value, Tensor) else np.asarray(value)
        return self._store(array.astype(np.float32 if array.dtype.kind == "f" else np.int64))

    def _store(self, array: np.ndarray) -> str:
        name = f"constant_{len(self.model.graph.initializer)}"
        self.model.graph.initializer.append(numpy_helper.from_array(array, name))
        return name
