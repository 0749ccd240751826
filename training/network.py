"""The network, as src/perception/network.cpp runs it: a transformer over a surface's patches."""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn.functional import layer_norm, relu, scaled_dot_product_attention

from body import KINDS, PARTS
from lessons import STANCES
from patches import FEATURES, HEADS, PATCHES

WIDTH, HIDDEN, LAYERS = 96, 192, 5
OFFSET_UNIT = 0.2  # Of the size. It makes the last layer's numbers about 1.


class Answer(NamedTuple):
    parts: Tensor  # Logits for each patch.
    offsets: Tensor  # From each patch to its chain's four landmarks.
    spreads: Tensor  # The logarithm of each offset's expected error along an axis.
    kinds: Tensor  # Logits for the body.
    stances: Tensor  # Likewise, with every stance as likely as any other beforehand.


def normal(values: Tensor) -> Tensor:
    return layer_norm(values, values.shape[-1:])


class Perceptron(nn.Module):
    def __init__(self, inputs: int, outputs: int):
        super().__init__()
        self.first, self.second = nn.Linear(inputs, HIDDEN), nn.Linear(HIDDEN, outputs)

    def forward(self, values: Tensor) -> Tensor:
        result: Tensor = self.second(relu(self.first(values), inplace=True))
        return result


class Layer(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.spread, self.gather = nn.Linear(WIDTH, 3 * WIDTH), nn.Linear(WIDTH, WIDTH)
        self.think = Perceptron(WIDTH, WIDTH)
        nn.init.zeros_(self.gather.weight)
        nn.init.zeros_(self.think.second.weight)

    def forward(self, state: Tensor, biases: Tensor) -> Tensor:
        queries, keys, values = self.spread(normal(state)).view(*state.shape[:2], 3, HEADS, -1).unbind(2)
        seen = scaled_dot_product_attention(
            queries.transpose(1, 2), keys.transpose(1, 2), values.transpose(1, 2), biases
        )
        state = state + self.gather(seen.transpose(1, 2).reshape(state.shape))
        result: Tensor = state + self.think(normal(state))
        return result


class Network(nn.Module):
    """The weights' file holds its parameters in this order."""

    def __init__(self) -> None:
        super().__init__()
        self.embed = Perceptron(FEATURES, WIDTH)
        self.layers = nn.ModuleList(Layer() for _ in range(LAYERS))
        self.per_patch = Perceptron(WIDTH, len(PARTS) + 16)
        self.per_body = Perceptron(WIDTH, len(KINDS) + len(STANCES))

    def forward(self, features: Tensor, biases: Tensor) -> Answer:
        state = self.embed(features)
        for layer in self.layers:
            state = layer(state, biases)
        state = normal(state)
        parts, offsets, spreads = self.per_patch(state).split([len(PARTS), 12, 4], -1)
        kinds, stances = self.per_body(state.mean(1)).split([len(KINDS), len(STANCES)], -1)
        return Answer(parts, offsets.unflatten(-1, (4, 3)) * OFFSET_UNIT, spreads - 3, kinds, stances)


@torch.no_grad()
def probe(weights: bytes) -> str:
    """The stored network's answer to a made-up input, which tests/perception/network_test.cpp repeats."""
    network = Network()
    nn.utils.vector_to_parameters(torch.frombuffer(bytearray(weights), dtype=torch.half).float(), network.parameters())
    patch = torch.arange(PATCHES, dtype=torch.double)[:, None]
    features = torch.sin(0.37 * patch * (torch.arange(FEATURES) + 1))
    biases = torch.stack([-0.02 * head * (patch - patch.T).abs() for head in range(HEADS)])
    answer = network(features[None].float(), biases[None].float())
    rows = [answer.kinds[0].softmax(0), answer.stances[0].log_softmax(0)]
    for i in range(0, PATCHES, 50):
        rows += [answer.parts[0, i].softmax(0), answer.offsets[0, i].flatten(), answer.spreads[0, i].clamp(-6, 0).exp()]
    return "".join(" ".join(f"{value:.5f}" for value in row) + "\n" for row in rows)


def to_bytes(network: nn.Module) -> bytes:
    """As little-endian half floats."""
    return bytes(torch.cat([p.detach().flatten() for p in network.parameters()]).cpu().numpy().astype("<f2").tobytes())
