"""The two networks. One reads each card once; the other is small, as a search runs it so often."""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn.functional import embedding, pad, relu

from .positions import FEATURE_SCALE, Positions, Widths

CARD_HIDDEN = 128
TOKEN_HIDDEN = 64
TOKEN_OUT = 48
OPTION_HIDDEN = 80
CONTEXT = 16
TRUNK = 144
TRUNK_HIDDEN = 144
BLOCKS = 1
HEAD = 32
SLICES = (TOKEN_HIDDEN, OPTION_HIDDEN, CONTEXT, CONTEXT)
"""An embedding has a part for each use of its card: as a token, an option, a deck, a subject."""
EMBEDDING = sum(SLICES)
NOT_AN_OPTION = -1e4
SPARE_ROWS = 1024


class Judgement(NamedTuple):
    logits: Tensor
    value: Tensor
    """The log odds that the player who is asked wins."""


class Embedder(nn.Module):
    """It has no biases, so that the row of "nothing" stays zero."""

    def __init__(self, widths: Widths) -> None:
        super().__init__()
        self.read = nn.Linear(widths.card, CARD_HIDDEN, bias=False)
        self.mix = nn.Linear(CARD_HIDDEN, CARD_HIDDEN, bias=False)
        self.project = nn.Linear(CARD_HIDDEN, EMBEDDING, bias=False)

    def forward(self, cards: Tensor) -> Tensor:
        hidden = relu(self.read(cards))
        embeddings: Tensor = self.project(hidden + relu(self.mix(hidden)))
        return embeddings


class Block(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.expand = nn.Linear(TRUNK, TRUNK_HIDDEN)
        self.contract = nn.Linear(TRUNK_HIDDEN, TRUNK, bias=False)
        self.norm = nn.LayerNorm(TRUNK)

    def forward(self, trunk: Tensor) -> Tensor:
        normed: Tensor = self.norm(trunk + self.contract(relu(self.expand(trunk))))
        return normed


class Policy(nn.Module):
    def __init__(self, widths: Widths) -> None:
        super().__init__()
        self.widths = widths
        context = widths.globals + 2 * CONTEXT
        self.token_context = nn.Linear(context, TOKEN_HIDDEN)
        self.token_in = nn.Linear(widths.token, TOKEN_HIDDEN, bias=False)
        self.token_out = nn.Linear(TOKEN_HIDDEN, TOKEN_OUT)
        self.trunk_groups = nn.Linear(widths.groups * TOKEN_OUT, TRUNK, bias=False)
        self.trunk_context = nn.Linear(context, TRUNK)
        self.blocks = nn.Sequential(*(Block() for _ in range(BLOCKS)))
        self.value_hidden = nn.Linear(TRUNK, HEAD)
        self.value = nn.Linear(HEAD, 1)
        self.option_context = nn.Linear(TRUNK + CONTEXT, OPTION_HIDDEN)
        self.option_links = nn.Linear(2 * TOKEN_OUT, OPTION_HIDDEN, bias=False)
        self.option_in = nn.Linear(widths.option, OPTION_HIDDEN, bias=False)
        self.option_out = nn.Linear(OPTION_HIDDEN, HEAD)
        self.logit = nn.Linear(HEAD, 1, bias=False)

    def padded(self, embeddings: Tensor, seen: Positions) -> Judgement:
        """Its shapes never change, which suits a GPU."""
        table = pad(embeddings.float(), (0, 0, 0, SPARE_ROWS))
        of_token, of_option, of_deck, of_subject = table.split_with_sizes(SLICES, 1)
        deck = _look_up(of_deck, seen.context_rows[:, 0])
        subject = _look_up(of_subject, seen.context_rows[:, 1])
        context = torch.cat([seen.globals * FEATURE_SCALE, deck, subject], 1)

        features = seen.tokens * FEATURE_SCALE
        shift = _look_up(of_token, seen.token_rows) + self.token_context(context)[:, None]
        tokens = self._tokens(features, shift)
        trunk = self._trunk(features[..., : self.widths.groups].mT @ tokens, context)

        # A product, where a gather's gradient would be slow.
        places = torch.arange(self.widths.tokens, device=tokens.device)
        linked = (seen.links.flatten(1)[..., None] == places).to(tokens.dtype) @ tokens
        shift = self.option_context(torch.cat([trunk, subject], 1))[:, None]
        shift = shift + _look_up(of_option, seen.option_rows)
        logits = self._logits(seen.options, linked.reshape(*shift.shape[:2], -1), shift)
        return Judgement(logits.masked_fill(~seen.is_option(), NOT_AN_OPTION), self._value(trunk))

    def ragged(self, embeddings: Tensor, seen: Positions) -> Judgement:
        """The same with no work on the padding, which suits a CPU."""
        of_token, of_option, of_deck, of_subject = embeddings.float().split_with_sizes(SLICES, 1)
        deck = of_deck.index_select(0, seen.context_rows[:, 0])
        subject = of_subject.index_select(0, seen.context_rows[:, 1])
        context = torch.cat([seen.globals * FEATURE_SCALE, deck, subject], 1)

        # A token is in one group, but for the first, which stands for nothing.
        counts, groups = seen.tokens[..., : self.widths.groups].max(2)
        is_token = (counts > 0).index_fill(1, torch.tensor(0), True)
        owner, _ = at = is_token.nonzero(as_tuple=True)
        shift = of_token.index_select(0, seen.token_rows[at])
        shift = shift + self.token_context(context).index_select(0, owner)
        tokens = self._tokens(seen.tokens[at] * FEATURE_SCALE, shift)
        weighted = tokens * (counts[at] * FEATURE_SCALE)[:, None]
        sums = torch.zeros(len(context) * self.widths.groups, TOKEN_OUT)
        sums = sums.index_add(0, owner * self.widths.groups + groups[at], weighted)
        trunk = self._trunk(sums.view(len(context), -1), context)

        owner, _ = at = seen.is_option().nonzero(as_tuple=True)
        sizes = is_token.sum(1)
        links = seen.links[at] + (sizes.cumsum(0) - sizes)[owner, None]
        linked = tokens.index_select(0, links.flatten()).view(len(links), -1)
        shift = self.option_context(torch.cat([trunk, subject], 1)).index_select(0, owner)
        shift = shift + of_option.index_select(0, seen.option_rows[at])
        logits = torch.full(seen.option_rows.shape, NOT_AN_OPTION)
        logits[at] = self._logits(seen.options[at], linked, shift)
        return Judgement(logits, self._value(trunk))

    def _tokens(self, features: Tensor, shift: Tensor) -> Tensor:
        return relu(self.token_out(relu(self.token_in(features) + shift)))

    def _trunk(self, groups: Tensor, context: Tensor) -> Tensor:
        trunk = relu(self.trunk_groups(groups.flatten(1)) + self.trunk_context(context))
        deeper: Tensor = self.blocks(trunk)
        return deeper

    def _value(self, trunk: Tensor) -> Tensor:
        return _head(self.value, relu(self.value_hidden(trunk)))

    def _logits(self, features: Tensor, linked: Tensor, shift: Tensor) -> Tensor:
        options = self.option_in(features * FEATURE_SCALE) + self.option_links(linked) + shift
        return _head(self.logit, relu(self.option_out(relu(options))))


class Network(nn.Module):
    def __init__(self, widths: Widths) -> None:
        super().__init__()
        self.embedder = Embedder(widths)
        self.policy = Policy(widths)

    def forward(self, cards: Tensor, seen: Positions) -> Judgement:
        if cards.is_cuda:
            with torch.autocast("cuda", torch.bfloat16, cache_enabled=False):
                return self.policy.padded(self.embedder(cards), seen)
        rows, seen = seen.renumbered(len(cards))
        return self.policy.ragged(self.embedder(cards[rows]), seen)


def _look_up(table: Tensor, rows: Tensor) -> Tensor:
    """Padding reads the spare rows of zeros: on a GPU, gradients for one row wait in line."""
    spread = torch.arange(rows.numel(), device=rows.device).view(rows.shape) % SPARE_ROWS
    return embedding(torch.where(rows == 0, len(table) - 1 - spread, rows), table)


def _head(layer: nn.Linear, hidden: Tensor) -> Tensor:
    """A layer with one output, in full precision."""
    total = (hidden.float() * layer.weight[0]).sum(-1)
    return total if layer.bias is None else total + layer.bias
