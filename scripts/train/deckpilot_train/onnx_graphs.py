"""The networks as ONNX graphs for one request, with no batch and no padding.

They are built node by node: a traced graph carries shape arithmetic that slows every decision, and
tracing takes seconds in every round. The weights keep their PyTorch names, and `parity` checks that
the two forms agree.
"""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import onnx
import torch
from onnx import TensorProto, helper, numpy_helper
from torch import nn

from .networks import HEADS, LAYERS, WIDTH, PolicyNetwork, ScorerNetwork

OPSET = 17
IR_VERSION = 8
HALF = ".half"
Shape = Sequence[int | str]


class Graph:
    def __init__(self, network: nn.Module, halved: bool = False) -> None:
        """`halved` stores the weights in half precision. A runtime widens them on loading."""
        self._nodes: list[onnx.NodeProto] = []
        # Matrices are stored transposed, as MatMul takes them.
        self._constants: dict[str, onnx.TensorProto] = {}
        for name, weight in network.state_dict().items():
            values = np.ascontiguousarray((weight.half() if halved else weight).cpu().numpy().T)
            self._constants[name] = numpy_helper.from_array(values, name + HALF * halved)
            if halved:
                self.node("Cast", name + HALF, output=name, to=TensorProto.FLOAT)

    def node(
        self, operator: str, *inputs: str, output: str | None = None, **attributes: Any
    ) -> str:
        output = output or f"{operator}_{len(self._nodes)}"
        node = helper.make_node(operator, inputs, [output], name=f"node_{output}", **attributes)
        self._nodes.append(node)
        return output

    def split(self, rows: str, *sizes: int, **attributes: Any) -> list[str]:
        parts = [f"Split_{len(self._nodes)}_{part}" for part in range(len(sizes))]
        inputs = [rows, self.integers(*sizes)]
        node = helper.make_node("Split", inputs, parts, name=f"node_{parts[0]}", **attributes)
        self._nodes.append(node)
        return parts

    def constant(self, value: np.typing.NDArray[Any]) -> str:
        name = f"constant_{value.tolist()}"
        self._constants[name] = numpy_helper.from_array(value, name)
        return name

    def integers(self, *values: int) -> str:
        return self.constant(np.array(values, np.int64))

    def linear(self, layer: str, rows: str) -> str:
        product = self.node("MatMul", rows, f"{layer}.weight")
        bias = f"{layer}.bias"
        return self.node("Add", product, bias) if bias in self._constants else product

    def norm(self, layer: str, rows: str) -> str:
        return self.node(
            "LayerNormalization", rows, f"{layer}.weight", f"{layer}.bias", axis=-1, epsilon=1e-5
        )

    def reshape(self, rows: str, *shape: int) -> str:
        return self.node("Reshape", rows, self.integers(*shape))

    def serialize(
        self,
        name: str,
        inputs: Mapping[str, Shape],
        outputs: Mapping[str, Shape],
        indexes: Sequence[str] = (),
    ) -> bytes:
        """`indexes` are the inputs that hold integers."""
        constants = list(self._constants.values())
        declared = _declare(inputs, indexes), _declare(outputs, indexes)
        graph = helper.make_graph(self._nodes, name, *declared, constants)
        opsets = [helper.make_opsetid("", OPSET)]
        model = helper.make_model(graph, opset_imports=opsets, ir_version=IR_VERSION)
        onnx.checker.check_model(model)
        return bytes(model.SerializeToString())


def _declare(shapes: Mapping[str, Shape], indexes: Sequence[str]) -> list[onnx.ValueInfoProto]:
    return [
        helper.make_tensor_value_info(
            name, TensorProto.INT64 if name in indexes else TensorProto.FLOAT, shape
        )
        for name, shape in shapes.items()
    ]


def _attend(graph: Graph, layer: str, tokens: str) -> str:
    """One product gives queries, keys and values. A runtime joins their weights on loading."""
    scale = graph.constant(np.array((WIDTH // HEADS) ** -0.5, np.float32))
    query, bias = (graph.node("Mul", f"{layer}.query.{part}", scale) for part in ("weight", "bias"))
    weights = graph.node("Concat", query, f"{layer}.key.weight", f"{layer}.value.weight", axis=1)
    biases = graph.node("Pad", bias, graph.integers(0, 2 * WIDTH))
    projected = graph.node("Gemm", graph.norm(f"{layer}.attention_norm", tokens), weights, biases)
    by_token = graph.reshape(projected, 0, 3 * HEADS, WIDTH // HEADS)
    heads = graph.node("Transpose", by_token, perm=(1, 0, 2))
    queries, keys, values = graph.split(heads, HEADS, HEADS, HEADS)
    affinity = graph.node("MatMul", queries, graph.node("Transpose", keys, perm=(0, 2, 1)))
    attended = graph.node("MatMul", graph.node("Softmax", affinity, axis=-1), values)
    return graph.reshape(graph.node("Transpose", attended, perm=(1, 0, 2)), 0, WIDTH)


def _feed(graph: Graph, layer: str, tokens: str) -> str:
    normed = graph.norm(f"{layer}.feed_norm", tokens)
    hidden = graph.node("Relu", graph.linear(f"{layer}.expand", normed))
    return graph.node("Gemm", hidden, f"{layer}.contract.weight", tokens)


def export_policy(network: PolicyNetwork) -> bytes:
    graph = Graph(network)
    zero = graph.integers(0)
    one = graph.integers(1)
    option_count = graph.node("Gather", graph.node("Shape", "options"), zero)
    # The outputs read only the situation's token and the options', which come first.
    asking_count = graph.node("Add", option_count, one)
    situation = graph.linear("embed_global", "global")
    options = graph.node("Add", graph.linear("embed_option", "options"), situation)
    tokens = graph.node("Concat", situation, options, graph.linear("embed_card", "cards"), axis=0)
    for number in range(LAYERS):
        layer = f"blocks.{number}"
        tokens = graph.node("Gemm", _attend(graph, layer, tokens), f"{layer}.mix.weight", tokens)
        if number + 1 == LAYERS:
            tokens = graph.node("Slice", tokens, zero, asking_count, zero)
        tokens = _feed(graph, layer, tokens)
    tokens = graph.norm("final_norm", tokens)
    options = graph.node("Slice", tokens, one, asking_count, zero)
    graph.node("MatMul", options, "logit.weight", output="logits")
    situation = graph.node("Slice", tokens, zero, one, zero)
    graph.node("Gemm", situation, "turns_left.weight", "turns_left.bias", output="turns_left")
    inputs: dict[str, Shape] = {
        "global": [1, network.embed_global.in_features],
        "cards": ["C", network.embed_card.in_features],
        "options": ["O", network.embed_option.in_features],
    }
    return graph.serialize("policy", inputs, {"logits": ["O", 1], "turns_left": [1, 1]})


def export_scorer(network: ScorerNetwork) -> bytes:
    graph = Graph(network)
    hidden = graph.node("Relu", graph.linear("first", "keeps"))
    hidden = graph.node("Relu", graph.linear("second", hidden))
    graph.node("Identity", graph.linear("turn", hidden), output="turn")
    inputs: dict[str, Shape] = {"keeps": ["K", network.first.in_features]}
    return graph.serialize("scorer", inputs, {"turn": ["K", 1]})


def import_weights(network: nn.Module, exported: bytes) -> None:
    """Loads an exported file's weights back into PyTorch."""
    tensors = onnx.load_from_string(exported).graph.initializer
    stored = {tensor.name.removesuffix(HALF): tensor for tensor in tensors}
    weights = {
        name: torch.tensor(numpy_helper.to_array(stored[name]).T.copy())
        for name in network.state_dict()
    }
    network.load_state_dict(weights)
