"""PyTorch networks as thinc layers that size themselves from data and save without pickle."""

import os
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import safetensors.torch
import srsly
import torch
from thinc.api import ArgsKwargs, Model, PyTorchWrapper_v3, xp2torch
from torch import Tensor, nn

from ..devices import torch_device
from ..errors import ModelError

_IMPORTED_IN = os.getpid()


class Net(nn.Module):
    """A network that has no layers until `build` is told the sizes that come from data.

    `settings` are the config's choices that weights depend on. `dropout` is `[training] dropout`.
    """

    def __init__(self, **settings: Any) -> None:
        super().__init__()
        self.settings = {"network": type(self).__name__, **settings}
        self.sizes: dict[str, Any] = {}
        self.dropout = 0.0

    def build(self, **sizes: Any) -> None:
        """Make new, untrained layers."""
        self.sizes = sizes

    def after_update(self) -> None:
        """Apply any constraint on the weights."""

    def round_to_half(self) -> None:
        """Round the weights so that they are saved in half the space."""
        for weights in self.parameters():
            weights.data = weights.data.half().float()

    def own_weights(self) -> None:
        """thinc's update leaves each weight as a view of the one before. That chain grows with
        every step and fragments the heap, until a long run has used up all memory."""
        for weights in self.parameters():
            if weights.requires_grad:
                weights.data = weights.data.clone()

    @property
    def device(self) -> torch.device:
        return next(self.parameters()).device

    def tensor(self, values: Any) -> Tensor:
        return torch.as_tensor(values, device=self.device)

    def drop(self, values: Tensor, share: float = 1.0) -> Tensor:
        return nn.functional.dropout(values, self.dropout * share, self.training)


def wrap(net: Net) -> Model:
    """A layer that hands its input to `net` as it is, and gives the output as an array."""
    return PyTorchWrapper_v3(
        net,
        convert_inputs=_pass_input,
        device=torch_device(),
        serialize_model=_save,
        deserialize_model=_load,
    )


def _pass_input(model: Model, batch: Any, is_train: bool) -> tuple[ArgsKwargs, Callable]:
    avoid_fork_deadlock()
    return ArgsKwargs((batch,), {}), lambda gradient: None


def avoid_fork_deadlock() -> None:
    """OpenMP's thread pool does not survive a fork, so a forked worker uses one thread."""
    if os.getpid() != _IMPORTED_IN and torch.get_num_threads() > 1:
        torch.set_num_threads(1)


def nets(model: Model) -> Iterator[tuple[int, Net]]:
    """The networks in a model, each with the id that the optimizer knows it by."""
    for node in model.walk():
        yield from ((shim.id, shim._model) for shim in node.shims if isinstance(shim._model, Net))


def net_of(model: Model) -> Any:
    """The network of a model whose first layer came from `wrap`."""
    return model.layers[0].shims[0]._model


@contextmanager
def averaged_weights(model: Model, averages: Mapping[Any, Any]) -> Iterator[None]:
    """Use the optimizer's running averages, which thinc does not do for PyTorch layers."""
    kept = []
    for id_, net in nets(model):
        for name, weights in net.named_parameters():
            if (id_, name) in averages:
                kept.append((weights, weights.data))
                weights.data = xp2torch(averages[id_, name])
    try:
        yield
    finally:
        for weights, data in kept:
            weights.data = data


def _save(net: Net) -> bytes:
    tensors = {name: _compact(value.cpu()) for name, value in net.state_dict().items()}
    saved = {
        "settings": net.settings,
        "sizes": net.sizes,
        "tensors": safetensors.torch.save(tensors),
    }
    return srsly.msgpack_dumps(saved)


def _compact(values: Tensor) -> Tensor:
    """Half precision wherever that loses nothing."""
    lossless = values.is_floating_point() and torch.equal(values.half().float(), values)
    return (values.half() if lossless else values.clone()).contiguous()


def _load(net: Net, data: bytes, device: torch.device) -> Net:
    avoid_fork_deadlock()
    saved = srsly.msgpack_loads(data)
    for name, value in net.settings.items():
        if srsly.json_dumps(saved["settings"].get(name)) != srsly.json_dumps(value):
            raise ModelError(
                f"the weights have {name} = {saved['settings'].get(name)}, not {value}"
            )
    with torch.random.fork_rng(devices=[]):  # loading leaves the user's random numbers alone
        net.build(**saved["sizes"])
    net.load_state_dict(safetensors.torch.load(saved["tensors"]))
    return net.to(device)
