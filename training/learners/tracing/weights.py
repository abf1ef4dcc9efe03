"""A network as a table of named tensors, which is all that running and tuning it here needs."""

from pathlib import Path

from safetensors import SafetensorError, safe_open
from torch import Tensor
from torch.nn import functional

from training.learners.errors import WeightsUnavailable


class Weights(dict[str, Tensor]):
    @classmethod
    def read(cls, path: Path, prefixes: tuple[str, ...]) -> "Weights":
        """The tensors whose names start with these. The rest of the file is never read."""
        try:
            with safe_open(path, "pt") as file:
                names = [name for name in list(file.keys()) if name.startswith(prefixes)]
                found = cls({name: file.get_tensor(name).clone() for name in names})
        except (OSError, SafetensorError):
            found = cls()
        if not all(any(name.startswith(prefix) for name in found) for prefix in prefixes):
            raise WeightsUnavailable(f"{path.parent} holds no readable SAM 2.1 tiny weights.")
        return found

    def of(self, layer: str) -> tuple[Tensor, Tensor]:
        return self[f"{layer}.weight"], self[f"{layer}.bias"]

    def linear(self, layer: str, values: Tensor) -> Tensor:
        """Also a 1 by 1 convolution, since channels come last."""
        weight, bias = self.of(layer)
        return functional.linear(values, weight.flatten(1), bias)

    def norm(self, layer: str, values: Tensor, epsilon: float = 1e-6) -> Tensor:
        weight, bias = (each.to(values.dtype) for each in self.of(layer))
        return functional.layer_norm(values, values.shape[-1:], weight, bias, epsilon)


def attend(queries: Tensor, keys: Tensor, values: Tensor, heads: int) -> Tensor:
    """Attention over (batch, token, channel)."""
    split = (each.unflatten(-1, (heads, -1)).transpose(1, 2) for each in (queries, keys, values))
    return functional.scaled_dot_product_attention(*split).transpose(1, 2).flatten(2)
