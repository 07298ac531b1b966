"""The policy transformer and the mulligan scorer.

`onnx_graphs` writes the same networks for serving.
"""

from collections.abc import Mapping

import torch
from torch import Tensor, nn
from torch.nn import functional

from .lessons import Batch

WIDTH = 64
HEADS = 4
LAYERS = 3
HIDDEN = 128
SCORER_HIDDEN = 64
# A logit so low that a softmax gives it nothing.
MASKED = -1e4
# The scorer's output is an offset from an ordinary result.
ORDINARY_TURN = 5.0


class Block(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.attention_norm = nn.LayerNorm(WIDTH)
        self.query = nn.Linear(WIDTH, WIDTH)
        self.key = nn.Linear(WIDTH, WIDTH, bias=False)
        self.value = nn.Linear(WIDTH, WIDTH, bias=False)
        # Without a bias, ONNX adds the residual in the same node as the product.
        self.mix = nn.Linear(WIDTH, WIDTH, bias=False)
        self.feed_norm = nn.LayerNorm(WIDTH)
        self.expand = nn.Linear(WIDTH, HIDDEN)
        self.contract = nn.Linear(HIDDEN, WIDTH, bias=False)

    def forward(self, asking: Tensor, others: Tensor | None, padding: Tensor) -> Tensor:
        """Updates the `asking` tokens, which attend to themselves and to `others`."""
        normed = self.attention_norm(asking)
        seen = normed if others is None else torch.cat([normed, self.attention_norm(others)], 1)
        query, key, value = (
            projected.unflatten(-1, (HEADS, -1)).transpose(1, 2)
            for projected in (self.query(normed), self.key(seen), self.value(seen))
        )
        attended = functional.scaled_dot_product_attention(query, key, value, padding)
        asking = asking + self.mix(attended.transpose(1, 2).flatten(2))
        updated: Tensor = asking + self.contract(self.expand(self.feed_norm(asking)).relu())
        return updated


class PolicyNetwork(nn.Module):
    def __init__(self, widths: Mapping[str, int]) -> None:
        super().__init__()
        self.embed_global = nn.Linear(widths["global"], WIDTH)
        self.embed_card = nn.Linear(widths["cards"], WIDTH)
        self.embed_option = nn.Linear(widths["options"], WIDTH)
        self.blocks = nn.ModuleList(Block() for _ in range(LAYERS))
        self.final_norm = nn.LayerNorm(WIDTH)
        self.logit = nn.Linear(WIDTH, 1, bias=False)
        self.turns_left = nn.Linear(WIDTH, 1)
        for embedding in (self.embed_card, self.embed_option):
            nn.init.normal_(embedding.weight, std=0.3)

    def forward(self, batch: Batch) -> tuple[Tensor, Tensor]:
        """A logit per option, and the turns left until the win."""
        situation = self.embed_global(batch.global_token)
        # An option starts from the situation, so even the first layer weighs the two together.
        asking = torch.cat([situation, self.embed_option(batch.options) + situation], 1)
        tokens = torch.cat([asking, self.embed_card(batch.cards)], 1)
        present = torch.cat([batch.card_mask[:, :1], batch.option_mask, batch.card_mask], 1)
        padding = torch.where(present, 0.0, MASKED)[:, None, None]
        for block in self.blocks[:-1]:
            tokens = block(tokens, None, padding)
        # No output reads a card's token, so the last layer leaves those alone.
        asking, cards = torch.split(tokens, [asking.shape[1], batch.cards.shape[1]], 1)
        asking = self.final_norm(self.blocks[-1](asking, cards, padding))
        logits = self.logit(asking[:, 1:]).squeeze(-1).masked_fill(~batch.option_mask, MASKED)
        return logits, self.turns_left(asking[:, 0]).squeeze(-1)


class ScorerNetwork(nn.Module):
    def __init__(self, widths: Mapping[str, int]) -> None:
        super().__init__()
        self.first = nn.Linear(widths["keeps"], SCORER_HIDDEN)
        self.second = nn.Linear(SCORER_HIDDEN, SCORER_HIDDEN)
        self.turn = nn.Linear(SCORER_HIDDEN, 1)
        nn.init.constant_(self.turn.bias, ORDINARY_TURN)

    def forward(self, keeps: Tensor) -> Tensor:
        turn: Tensor = self.turn(self.second(self.first(keeps).relu()).relu()).squeeze(-1)
        return turn


def parameter_count(network: nn.Module) -> int:
    return sum(parameter.numel() for parameter in network.parameters())
