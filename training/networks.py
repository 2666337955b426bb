"""The networks."""

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from vizextract.reading.layout import maps as facet_maps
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


class Residual(nn.Module):
    def __init__(self, width: int, dilation: int = 1) -> None:
        super().__init__()
        self.conv = Conv(width, width, dilation=dilation)

    def forward(self, x: Tensor) -> Tensor:
        return torch.add(x, self.conv(x))


class Strips(nn.Module):
    """Tells each cell what its row, its column and the whole image hold, as charts are laid out along both."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.rows, self.columns, self.whole = (nn.Conv2d(width, width, 1) for _ in range(3))

    def forward(self, x: Tensor) -> Tensor:
        rows, columns = x.mean(3, keepdim=True), x.mean(2, keepdim=True)
        return F.relu(x + self.rows(rows) + self.columns(columns) + self.whole(rows.mean(2, keepdim=True)))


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


def _head(width: int, channels: int, rare: slice) -> nn.Conv2d:
    head = nn.Conv2d(width, channels, 1)
    assert head.bias is not None
    nn.init.constant_(head.bias[rare], RARE)
    return head


class FacetNet(nn.Module):
    """Sees the whole image; its outputs are described in `vizextract.reading.layout.maps`."""

    outputs = ("fine", "coarse")

    def __init__(self) -> None:
        super().__init__()
        blocks: list[list[nn.Module]] = [
            [],
            [Residual(32)],
            [Residual(48), Residual(48)],
            [Residual(80), Strips(80), Residual(80, 2)],
            [Residual(112), Strips(112), Residual(112, 2), Residual(112, 4)],
        ]
        self.body = UNet([16, 32, 48, 80, 112], blocks)
        self.fine = _head(16, facet_maps.FINE_CHANNELS, slice(None))
        self.coarse = _head(32, facet_maps.COARSE_CHANNELS, slice(0))

    def forward(self, image: Tensor) -> tuple[Tensor, Tensor]:
        fine, coarse = self.body(image)
        return self.fine(fine), self.coarse(coarse)


class MarkNet(nn.Module):
    """Sees the plot area; its outputs are described in `vizextract.reading.scene.maps`."""

    outputs = ("masks", "fine", "coarse")

    def __init__(self) -> None:
        super().__init__()
        blocks: list[list[nn.Module]] = [
            [Residual(24)],
            [Residual(48)],
            [Residual(64), Residual(64)],
            [Residual(96), Residual(96, 2), Residual(96, 3)],
        ]
        self.body = UNet([24, 48, 64, 96], blocks)
        self.masks = _head(24, mark_maps.MASK_CHANNELS * 4, slice(None))
        self.fine = _head(24, mark_maps.FINE_CHANNELS, slice(mark_maps.CENTRE + 1))
        self.coarse = _head(48, mark_maps.COARSE_CHANNELS, slice(0))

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
