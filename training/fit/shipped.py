"""Load ONNX weights back into PyTorch, to go on training where the shipped networks stopped."""

from collections.abc import Callable
from itertools import pairwise
from pathlib import Path

import onnx
import torch
from onnx.numpy_helper import to_array
from torch import Tensor, nn

# Muon's steps have a fixed size, so a kernel's own size sets how fast it learns.
# Training from scratch leaves kernels at about this root mean square.
_KERNEL_SIZE = 0.12
_SETTLING_BATCHES = 12


@torch.no_grad()
def load(network: nn.Module, path: Path) -> None:
    """Make `network` compute what the file does. Call `settle` before training it."""
    graph = onnx.load(path).graph
    stored = {tensor.name: torch.tensor(to_array(tensor)) for tensor in graph.initializer}
    named = network.state_dict().keys() & stored.keys()
    network.load_state_dict({name: stored[name] for name in named}, strict=False)
    for node in graph.node:
        weights = [stored[name] for name in node.input if name in stored and name not in named]
        if node.op_type == "MatMul" and weights:
            network.get_parameter(f"{_layer(node.name)}.weight").copy_(weights[0].T)
        elif node.op_type == "Conv" and weights:
            # Exporting folded each normalisation into the convolution before it.
            kernel, bias = weights
            conv, norm, _ = network.get_submodule(_layer(node.name).removesuffix(".0")).children()
            assert isinstance(conv, nn.Conv2d) and isinstance(norm, nn.BatchNorm2d)
            gain = kernel.square().mean((1, 2, 3)).sqrt().clamp(min=1e-8) / _KERNEL_SIZE
            conv.weight.copy_(kernel / gain[:, None, None, None])
            norm.reset_running_stats()
            norm.weight.copy_(gain * (1 + norm.eps) ** 0.5)
            norm.bias.copy_(bias)


def _layer(node: str) -> str:
    """A layer's name in PyTorch, "mix.0.0", from the exporter's "/mix/mix.0/mix.0.0/Conv"."""
    parts = node.split("/")[1:]
    return ".".join(part for part, inner in pairwise(parts) if not inner.startswith(f"{part}."))


@torch.no_grad()
def settle(network: nn.Module, show_batch: Callable[[int], object]) -> None:
    """Give each normalisation its true statistics, without changing what the network computes.

    Training normalises by each batch's own statistics, and would otherwise undo `load`.
    """
    seen: dict[nn.Module, list[Tensor]] = {}

    def note(norm: nn.Module, inputs: tuple[Tensor]) -> None:
        values = inputs[0].float().transpose(0, 1).flatten(1)
        seen.setdefault(norm, []).append(torch.stack([values.mean(1), values.square().mean(1)]))

    norms = [layer for layer in network.modules() if isinstance(layer, nn.BatchNorm2d)]
    hooks = [norm.register_forward_pre_hook(note) for norm in norms]
    network.eval()
    for number in range(_SETTLING_BATCHES):
        show_batch(number)
    for norm, hook in zip(norms, hooks, strict=True):
        hook.remove()
        assert norm.running_mean is not None and norm.running_var is not None
        mean, square = torch.stack(seen[norm]).mean(0)
        gain = norm.weight / (norm.running_var + norm.eps).sqrt()
        norm.bias.add_(gain * (mean - norm.running_mean))
        norm.running_mean.copy_(mean)
        norm.running_var.copy_(square - mean**2)
        norm.weight.copy_(gain * (norm.running_var + norm.eps).sqrt())
