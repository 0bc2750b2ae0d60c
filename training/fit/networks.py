"""The four kinds of network. `rummyscan.vision.outputs` says what their outputs mean."""

import torch
from torch import Tensor, nn

from rummyscan.vision import outputs


def _conv(inputs: int, width: int, stride: int = 1, kernel: int = 3, pad: int = 1) -> nn.Sequential:
    return nn.Sequential(
        nn.Conv2d(inputs, width, kernel, stride, pad, bias=False),
        nn.BatchNorm2d(width),
        nn.ReLU(inplace=True),
    )


class Detector(nn.Module):
    """Finds numerals, and the pose of the tile around each. Sides are multiples of 32."""

    def __init__(self) -> None:
        super().__init__()
        # Straight to a quarter of the size: layers at half size cost more than they find.
        self.to_eighth = nn.Sequential(
            _conv(3, 32, 4, 6), _conv(32, 32), _conv(32, 64, 2), _conv(64, 64)
        )
        self.to_sixteenth = nn.Sequential(_conv(64, 96, 2), _conv(96, 96))
        # Sees far enough to tell a rack from a table, and a keyboard from a row.
        self.surroundings = nn.Sequential(_conv(96, 96, 2), _conv(96, 96))
        self.mix = nn.Sequential(_conv(96, 96), _conv(96, 64, kernel=1, pad=0))
        self.enlarge = nn.Upsample(scale_factor=2)
        self.merge = _conv(64, 64)
        self.head = nn.Conv2d(64, outputs.DETECTOR_CHANNELS, 1)
        assert self.head.bias is not None
        nn.init.constant_(self.head.bias[outputs.HEAT], -4)

    def forward(self, pictures: Tensor) -> Tensor:
        eighth = self.to_eighth(pictures)
        sixteenth = self.to_sixteenth(eighth)
        sixteenth = self.mix(sixteenth + self.enlarge(self.surroundings(sixteenth)))
        cells: Tensor = self.head(self.merge(eighth + self.enlarge(sixteenth)))
        return cells


class Reader(nn.Module):
    """Reads one crop: its face, which way up it is, and its ink."""

    def __init__(self) -> None:
        super().__init__()
        self.layers = nn.Sequential(
            _conv(3, 32, 2, 4),
            _conv(32, 32),
            _conv(32, 64, 2),
            _conv(64, 64),
            _conv(64, 96, 2),
            _conv(96, 96),
            _conv(96, 128, 2),
            nn.Flatten(),
            nn.Linear(128 * 4 * 3, 160, bias=False),
            nn.BatchNorm1d(160),
            nn.ReLU(),
        )
        self.head = nn.Linear(160, outputs.READER_COLUMNS)

    def forward(self, crops: Tensor) -> Tensor:
        raw: Tensor = self.head(self.layers(crops))
        return raw


class RackJudge(nn.Module):
    """Tells from the view around a tile whether it stands on a rack."""

    def __init__(self) -> None:
        super().__init__()
        self.layers = nn.Sequential(
            _conv(3, 16, 2, 4),
            _conv(16, 32, 2),
            _conv(32, 32),
            _conv(32, 48, 2),
            _conv(48, 48),
            _conv(48, 48, 2),
            nn.Flatten(),
        )
        self.head = nn.Linear(48 * 4 * 5, 1)

    def forward(self, views: Tensor) -> Tensor:
        logits: Tensor = self.head(self.layers(views))
        return logits


class _Comparison(nn.Module):
    """Each tile looks at the others that resemble it, and at those that do not."""

    def __init__(self, width: int, heads: int = 4) -> None:
        super().__init__()
        self.query, self.key, self.value = (
            nn.ModuleList(nn.Linear(width, width // heads) for _ in range(heads)) for _ in range(3)
        )
        self.digest = nn.Sequential(
            nn.Linear(2 * width, 2 * width), nn.ReLU(), nn.Linear(2 * width, width)
        )

    def forward(self, tiles: Tensor, absent: Tensor | None) -> Tensor:
        seen = [tiles]
        for query, key, value in zip(self.query, self.key, self.value, strict=True):
            likeness = query(tiles) @ key(tiles).transpose(1, 2) / 4
            if absent is not None:
                likeness = likeness.masked_fill(absent[:, None], -1e4)
            seen.append(likeness.softmax(-1) @ value(tiles))
        learnt: Tensor = self.digest(torch.cat(seen, -1))
        return tiles + learnt


class InkJudge(nn.Module):
    """Names the inks of all a photo's tiles together."""

    def __init__(self, width: int = 48) -> None:
        super().__init__()
        self.embed = nn.Sequential(
            nn.Linear(outputs.INK_FEATURES, width), nn.ReLU(), nn.Linear(width, width)
        )
        self.comparisons = nn.ModuleList(_Comparison(width) for _ in range(3))
        self.head = nn.Linear(width, len(outputs.INKS))

    def forward(self, features: Tensor, absent: Tensor | None = None) -> Tensor:
        tiles = self.embed(features)
        for comparison in self.comparisons:
            tiles = comparison(tiles, absent)
        inks: Tensor = self.head(tiles)
        return inks
