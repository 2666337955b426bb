"""The networks."""

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from vizextract.reading.layout import maps as facet_maps
from vizextract.reading.layout.maps import Role
from vizextract.reading.scene import glyphs
from vizextract.reading.scene import maps as mark_maps
from vizextract.reading.text import numerals
from vizextract.relations.sketch import SIDE
from vizextract.relations.trend import RELATIONS

Pair = int | tuple[int, int]
RARE = -4.0  # the starting logit of things that few cells hold


class Conv(nn.Sequential):
    """A convolution with batch normalisation and a ReLU. By default it keeps the size, stride aside."""

    def __init__(
        self,
        inputs: int,
        outputs: int,
        kernel: Pair = 3,
        stride: Pair = 1,
        padding: Pair | None = None,
        dilation: int = 1,
    ) -> None:
        rows, columns = (kernel, kernel) if isinstance(kernel, int) else kernel
        padding = (rows // 2 * dilation, columns // 2 * dilation) if padding is None else padding
        convolution = nn.Conv2d(inputs, outputs, kernel, stride, padding, dilation, bias=False)
        super().__init__(convolution, nn.BatchNorm2d(outputs), nn.ReLU(inplace=True))


def _silent(inputs: int, outputs: int) -> nn.Conv2d:
    """A mixing of channels that starts at zero, so that a module that ends in it can be added to a trained network."""
    mixing = nn.Conv2d(inputs, outputs, 1)
    for parameter in mixing.parameters():
        nn.init.zeros_(parameter)
    return mixing


class Residual(nn.Module):
    def __init__(self, width: int, dilation: int = 1) -> None:
        super().__init__()
        self.conv = Conv(width, width, dilation=dilation)
        nn.init.constant_(self.conv[1].weight, 0.1)  # type: ignore[arg-type]

    def forward(self, x: Tensor) -> Tensor:
        return torch.add(x, self.conv(x))


class Strips(nn.Module):
    """Tells each cell what its row, its column and the whole image hold, as charts are laid out along both."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.rows, self.columns, self.whole = (_silent(width, width) for _ in range(3))

    def forward(self, x: Tensor) -> Tensor:
        rows, columns = x.mean(3, keepdim=True), x.mean(2, keepdim=True)
        return F.relu(x + self.rows(rows) + self.columns(columns) + self.whole(rows.mean(2, keepdim=True)))


class Attention(nn.Module):
    """Lets each cell compare itself with all the others, such as a mark with its legend or a label with its row."""

    HEAD = 32  # channels

    def __init__(self, width: int) -> None:
        super().__init__()
        self.heads = max(width // self.HEAD, 1)
        self.norm, self.mix = nn.BatchNorm2d(width), _silent(self.heads * self.HEAD, width)
        self.attention = nn.Conv2d(width, 3 * self.heads * self.HEAD, 1)

    def forward(self, x: Tensor) -> Tensor:
        count, _, height, width = x.shape
        parts = self.attention(self.norm(x)).reshape(count, 3, self.heads, self.HEAD, -1).transpose(3, 4)
        query, key, value = parts.contiguous().unbind(1)
        query, key = (F.normalize(part, dim=3).to(value.dtype) for part in (query, key))
        found = F.scaled_dot_product_attention(query, key, value, scale=12.0)
        return torch.add(x, self.mix(found.transpose(2, 3).reshape(count, -1, height, width)))


class Context(nn.Module):
    """Adds what a coarser stage, which sees the whole plot, makes of the features."""

    def __init__(self, width: int, deep: int) -> None:
        super().__init__()
        self.stage = nn.Sequential(
            Conv(width, deep, stride=2), Attention(deep), Residual(deep), Attention(deep), Residual(deep, 2)
        )
        self.mix = _silent(deep, width)

    def forward(self, x: Tensor) -> Tensor:
        return torch.add(x, F.interpolate(self.mix(self.stage(x)), scale_factor=2.0))


def _widths(usual: list[int], factor: float) -> list[int]:
    return [max(round(width * factor / 8), 1) * 8 for width in usual]


class UNet(nn.Module):
    """Features at strides 2 and 4. `widths` and `blocks` have an entry for each of the strides 2, 4, 8 and so on."""

    def __init__(self, widths: list[int], blocks: list[list[nn.Module]]) -> None:
        super().__init__()
        firsts = [Conv(3, widths[0], 4, 2, padding=1)]
        firsts += [Conv(narrow, wide, stride=2) for narrow, wide in zip(widths, widths[1:], strict=False)]
        self.down = nn.ModuleList(nn.Sequential(first, *rest) for first, rest in zip(firsts, blocks, strict=True))
        self.narrow = nn.ModuleList(
            nn.Conv2d(wide, narrow, 1) for narrow, wide in zip(widths, widths[1:], strict=False)
        )
        self.up = nn.ModuleList(Conv(width, width) for width in widths[:-1])

    def forward(self, x: Tensor) -> tuple[Tensor, Tensor]:
        skips = []
        for stage in self.down:
            x = stage(x)
            skips.append(x)
        for level in reversed(range(len(self.up))):
            coarser = x
            x = self.up[level](skips[level] + F.interpolate(self.narrow[level](x), scale_factor=2.0))
        return x, coarser


def _head(width: int, channels: int, *rare: slice) -> nn.Conv2d:
    head = nn.Conv2d(width, channels, 1)
    assert head.bias is not None
    for part in rare:
        nn.init.constant_(head.bias[part], RARE)
    return head


class FacetNet(nn.Module):
    """Sees the whole image; its outputs are described in `vizextract.reading.layout.maps`."""

    outputs = ("fine", "coarse")

    def __init__(self, width: float = 1.0) -> None:
        super().__init__()
        widths = w2, w4, w8, w16, w32 = _widths([16, 32, 48, 80, 112], width)
        blocks: list[list[nn.Module]] = [
            [],
            [Residual(w4)],
            [Residual(w8), Residual(w8), Residual(w8)],
            [Residual(w16), Strips(w16), Residual(w16, 2), Residual(w16)],
            [
                Residual(w32),
                Strips(w32),
                Residual(w32, 2),
                Residual(w32, 4),
                Attention(w32),
                Residual(w32),
                Attention(w32),
            ],
        ]
        self.body = UNet(widths, blocks)
        self.fine = _head(w2, facet_maps.FINE_CHANNELS, slice(None))
        self.coarse = _head(w4, facet_maps.COARSE_CHANNELS, slice(facet_maps.ROLES.start + Role.Z_TICK, None))

    def forward(self, image: Tensor) -> tuple[Tensor, Tensor]:
        fine, coarse = self.body(image)
        return self.fine(fine), self.coarse(coarse)


class MarkNet(nn.Module):
    """Sees the plot area; its outputs are described in `vizextract.reading.scene.maps`."""

    outputs = ("masks", "fine", "coarse")

    def __init__(self, width: float = 1.0) -> None:
        super().__init__()
        w2, w4, w8, w16, w32 = _widths([24, 48, 72, 96, 144], width)
        blocks: list[list[nn.Module]] = [
            [Residual(w2)],
            [Residual(w4)],
            [Residual(w8), Residual(w8), Residual(w8, 2)],
            [Residual(w16), Residual(w16, 2), Residual(w16, 3), Strips(w16), Context(w16, w32), Residual(w16)],
        ]
        self.body = UNet([w2, w4, w8, w16], blocks)
        self.masks = _head(w2, mark_maps.MASK_CHANNELS * 4, slice(None))
        self.fine = _head(w2, mark_maps.FINE_CHANNELS, slice(mark_maps.CENTRE + 1), slice(mark_maps.TIP, None))
        self.coarse = _head(w4, mark_maps.COARSE_CHANNELS, mark_maps.FILLS)

    def forward(self, image: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        fine, coarse = self.body(image)
        masks = self.masks(fine).sigmoid() if torch.onnx.is_in_onnx_export() else self.masks(fine)
        return F.pixel_shuffle(masks, 2), self.fine(fine), self.coarse(coarse)


class GlyphNet(nn.Module):
    """Sees one marker; its outputs are described in `vizextract.reading.scene.glyphs`."""

    outputs = ("traits",)

    def __init__(self) -> None:
        super().__init__()
        self.body = nn.Sequential(
            Conv(3, 32, 4, 2, padding=1),
            Residual(32),
            Conv(32, 64, stride=2),
            Conv(64, 64, stride=2),
            Conv(64, 128, glyphs.SIDE // 8, padding=0),
        )
        self.head = nn.Conv2d(128, glyphs.CHANNELS, 1)

    def forward(self, patches: Tensor) -> tuple[Tensor]:
        return (self.head(self.body(patches)).flatten(1),)


class NumeralNet(nn.Module):
    """Reads a strip of text; gives CTC logits over `numerals.ALPHABET` for every 4 pixels."""

    outputs = ("letters",)

    def __init__(self) -> None:
        super().__init__()
        self.body = nn.Sequential(
            Conv(1, 24, 4, 2, padding=1),
            Conv(24, 48, stride=2),
            Residual(48),
            Conv(48, 64, stride=(2, 1)),
            Conv(64, 96, (numerals.HEIGHT // 8, 3), padding=(0, 1)),
            Conv(96, 96, (1, 5)),
        )
        self.head = nn.Conv2d(96, len(numerals.ALPHABET), 1)

    def forward(self, strips: Tensor) -> tuple[Tensor]:
        return (self.head(self.body(strips))[:, :, 0],)


class RelationNet(nn.Module):
    """The VizExtract paper's classifier: three convolution and pooling pairs, and a dense head."""

    outputs = ("relation",)

    def __init__(self, classes: int = len(RELATIONS)) -> None:
        super().__init__()
        pairs = [layer for a, b in ((1, 8), (8, 16), (16, 32)) for layer in (Conv(a, b), nn.MaxPool2d(2))]
        head = [nn.Flatten(), nn.Linear(32 * (SIDE // 8) ** 2, 64), nn.ReLU(), nn.Linear(64, classes)]
        self.layers = nn.Sequential(*pairs, *head)

    def forward(self, sketches: Tensor) -> tuple[Tensor]:
        return (self.layers(sketches),)


@torch.no_grad()
def adopt(network: nn.Module, weights: dict[str, Tensor]) -> None:
    """Start from the weights of this network, or of one with fewer channels, blocks or outputs.

    Those go first in each layer and ignore the new channels, so the network begins by doing what the other did.
    """
    own = network.state_dict()
    for name, given in weights.items():
        if own[name].ndim > 1:
            own[name][: len(given)] = 0
        own[name][tuple(slice(length) for length in given.shape)] = given
