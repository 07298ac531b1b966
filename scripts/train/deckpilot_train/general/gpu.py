"""What keeps a GPU busy. On a CPU, each of these does nothing."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

import torch
from torch import Tensor

WARM_UP_CALLS = 3


@contextmanager
def pinned(memory: Tensor, device: torch.device) -> Iterator[None]:
    """Lets the GPU copy from this memory by itself."""
    if device.type != "cuda":
        yield
        return
    runtime = torch.cuda.cudart()  # type: ignore[no-untyped-call]
    torch.cuda.check_error(runtime.cudaHostRegister(memory.data_ptr(), memory.nbytes, 0))
    try:
        yield
    finally:
        runtime.cudaHostUnregister(memory.data_ptr())


class Replayed:
    """Records a function's kernels once, as launching them takes longer than running them.

    Whatever changes between calls must be an argument, or a tensor that is changed in place.
    """

    def __init__(self, function: Callable[..., Tensor]) -> None:
        self._function = function
        self._calls = 0

    def __call__(self, *inputs: Tensor) -> Tensor:
        if not inputs[0].is_cuda:
            return self._function(*inputs)
        self._calls += 1
        if self._calls <= WARM_UP_CALLS:
            return self._warm_up(*inputs)
        if self._calls == WARM_UP_CALLS + 1:
            self._inputs = [tensor.clone() for tensor in inputs]
            self._graph = torch.cuda.CUDAGraph()
            with torch.cuda.graph(self._graph):
                self._output = self._function(*self._inputs)
        for recorded, tensor in zip(self._inputs, inputs, strict=True):
            recorded.copy_(tensor)
        self._graph.replay()
        return self._output.clone()

    def _warm_up(self, *inputs: Tensor) -> Tensor:
        """PyTorch asks for this to be off the default stream."""
        torch.cuda.synchronize()
        with torch.cuda.stream(torch.cuda.Stream()):  # type: ignore[no-untyped-call]
            output = self._function(*inputs)
        torch.cuda.synchronize()
        return output
