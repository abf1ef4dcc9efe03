"""An ONNX graph, written a node at a time."""

from typing import TYPE_CHECKING, Any

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper

if TYPE_CHECKING:
    from torch import Tensor

# The oldest with LayerNormalization, so that runtimes from 2022 on can read it.
OPSET, IR_VERSION = 17, 8
ML_DOMAIN, ML_OPSET = "ai.onnx.ml", 3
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
        # The tensor is held, so that no other can take its address.
        self._halved: dict[object, tuple[str, Tensor]] = {}

    def __call__(self, operator: str, *inputs: Any, **attributes: Any) -> str:
        names = [each if isinstance(each, str) else self._constant(each) for each in inputs]
        result = f"{operator}_{len(self.model.graph.node)}"
        self.model.graph.node.append(helper.make_node(operator, names, [result], **attributes))
        return result

    def trees(self, matrix: str, **attributes: Any) -> str:
        self.model.opset_import.append(helper.make_opsetid(ML_DOMAIN, ML_OPSET))
        return self("TreeEnsembleRegressor", matrix, domain=ML_DOMAIN, **attributes)

    def smallest(self, values: str, count: Any) -> tuple[str, str]:
        """Along the last axis and in order, with their indices."""
        found = self("TopK", values, count, largest=0)
        self.model.graph.node[-1].output.append(f"{found}_indices")
        return found, f"{found}_indices"

    def floats(self, value: str) -> str:
        return self("Cast", value, to=TensorProto.FLOAT)

    def halved(self, weights: "Tensor") -> Any:
        """A constant that is stored once, in half the space, and widened as it is loaded."""
        if weights.abs().max() > HALF_LIMIT:
            return weights
        key = weights.data_ptr(), weights.shape, weights.stride()
        if key not in self._halved:
            self._halved[key] = self.halves(weights.detach().cpu().half().numpy()), weights
        return self._halved[key][0]

    def halves(self, array: np.ndarray) -> str:
        return self.floats(self._store(array.astype(np.float16)))

    def take(self, name: str, shape: list[int | str], kind: int = TensorProto.FLOAT) -> str:
        self.model.graph.input.append(helper.make_tensor_value_info(name, kind, shape))
        return name

    def take_bytes(self, name: str, shape: list[int | str]) -> str:
        return self.floats(self.take(name, shape, TensorProto.UINT8))

    def give(self, value: str, name: str, shape: list[int | str]) -> onnx.ModelProto:
        self.model.graph.node.append(helper.make_node("Identity", [value], [name]))
        self.model.graph.output.append(helper.make_tensor_value_info(name, TensorProto.FLOAT, shape))
        return self.model

    def _constant(self, value: Any) -> str:
        array = value.detach().cpu().float().numpy() if hasattr(value, "detach") else np.asarray(value)
        return self._store(array.astype(np.float32 if array.dtype.kind == "f" else np.int64))

    def _store(self, array: np.ndarray) -> str:
        name = f"constant_{len(self.model.graph.initializer)}"
        self.model.graph.initializer.append(numpy_helper.from_array(array, name))
        return name
