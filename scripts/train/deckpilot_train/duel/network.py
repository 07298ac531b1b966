"""The duel policy, its ONNX graph, and the critic that only training uses."""

from collections.abc import Mapping

import numpy as np
import torch
from torch import Tensor, nn

from ..networks import MASKED
from ..onnx_graphs import Graph, Shape
from .decisions import LEVELS_PER_UNIT, Batch

CARD_WIDTH = 32
WIDTH = 48
CARDS_PER_UNIT = 8.0


class Encoder(nn.Module):
    """Sums what it finds in each card, so that neither their number nor their order matters."""

    def __init__(self, widths: Mapping[str, int]) -> None:
        super().__init__()
        self.card = nn.Linear(widths["cards"], CARD_WIDTH)
        self.situation = nn.Linear(widths["global"] + CARD_WIDTH, WIDTH)

    def forward(self, batch: Batch) -> Tensor:
        each_card = self.card(batch.cards / LEVELS_PER_UNIT).relu() * batch.card_mask[..., None]
        cards = each_card.sum(1) / CARDS_PER_UNIT
        joined = torch.cat([batch.situation / LEVELS_PER_UNIT, cards], 1)
        context: Tensor = self.situation(joined).relu()
        return context


class DuelPolicy(nn.Module):
    def __init__(self, widths: Mapping[str, int]) -> None:
        super().__init__()
        self.reader = Encoder(widths)
        self.context = nn.Linear(WIDTH, WIDTH, bias=False)
        self.option = nn.Linear(widths["options"], WIDTH)
        self.logit = nn.Linear(WIDTH, 1, bias=False)
        self.direct = nn.Linear(widths["options"], 1, bias=False)

    def forward(self, batch: Batch) -> Tensor:
        options = batch.options / LEVELS_PER_UNIT
        hidden = (self.option(options) + self.context(self.reader(batch))[:, None]).relu()
        logits: Tensor = (self.logit(hidden) + self.direct(options)).squeeze(-1)
        return logits.masked_fill(~batch.option_mask, MASKED)


class Critic(nn.Module):
    """The expected result, from -1 to 1."""

    def __init__(self, widths: Mapping[str, int]) -> None:
        super().__init__()
        self.reader = Encoder(widths)
        self.result = nn.Linear(WIDTH, 1)
        self.direct = nn.Linear(widths["global"], 1)

    def forward(self, batch: Batch) -> Tensor:
        result = self.result(self.reader(batch)) + self.direct(batch.situation / LEVELS_PER_UNIT)
        return torch.tanh(result).squeeze(-1)


def export(policy: DuelPolicy) -> bytes:
    graph = Graph(policy)

    def scaled(rows: str, unit: float) -> str:
        return graph.node("Mul", rows, graph.constant(np.array(1 / unit, np.float32)))

    situation = scaled("global", LEVELS_PER_UNIT)
    cards = scaled("cards", LEVELS_PER_UNIT)
    options = scaled("options", LEVELS_PER_UNIT)
    each_card = graph.node("Relu", graph.linear("reader.card", cards))
    summed = graph.node("ReduceSum", each_card, graph.integers(0))
    joined = graph.node("Concat", situation, scaled(summed, CARDS_PER_UNIT), axis=1)
    context = graph.linear("context", graph.node("Relu", graph.linear("reader.situation", joined)))
    hidden = graph.node("Relu", graph.node("Add", graph.linear("option", options), context))
    logits = graph.linear("logit", hidden)
    graph.node("Add", logits, graph.linear("direct", options), output="logits")
    inputs: dict[str, Shape] = {
        "global": [1, policy.reader.situation.in_features - CARD_WIDTH],
        "cards": ["C", policy.reader.card.in_features],
        "options": ["O", policy.option.in_features],
    }
    return graph.serialize("duel", inputs, {"logits": ["O", 1]})
