"""A photo as it is read: at its working size, and the right way round."""

from dataclasses import dataclass
from functools import cached_property

import cv2

from rummyscan.vision.arrays import Array, Picture
from rummyscan.vision.input.photos import Photo
from rummyscan.vision.plane import Rectangle
from rummyscan.vision.profile import Region
from rummyscan.vision.result import Outline


@dataclass(frozen=True)
class View:
    """A photo, and whether it must be mirrored to be read."""

    photo: Photo
    mirrored: bool = False

    @cached_property
    def picture(self) -> Picture:
        return cv2.flip(self.photo.picture, 1) if self.mirrored else self.photo.picture

    def in_photo(self, corners: Array) -> Outline:
        """Corners in the picture, as pixels of the upright, full-size photo."""
        (height, width), (wide, high) = self.photo.picture.shape[:2], self.photo.size
        points = [(x * wide / width, y * high / height) for x, y in corners.tolist()]
        if self.mirrored:
            return tuple((wide - points[i][0], points[i][1]) for i in (1, 0, 3, 2))
        return tuple(points)

    def region(self, shares: Region) -> Region:
        """A region of the photo, in shares of its sides, as one of the picture."""
        left, top, right, bottom = shares
        return (1 - right, top, 1 - left, bottom) if self.mirrored else shares

    def rectangle(self, pixels: Rectangle | None) -> Rectangle:
        """A rectangle in the photo's pixels, or else all of it, in the picture's."""
        (height, width), (wide, high) = self.photo.picture.shape[:2], self.photo.size
        left, top, right, bottom = pixels or (0, 0, wide, high)
        left, top, right, bottom = self.region(
            (left / wide, top / high, right / wide, bottom / high)
        )
        return left * width, top * height, right * width, bottom * height
