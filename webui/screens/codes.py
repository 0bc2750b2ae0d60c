"""The QR codes that let phones in."""

from typing import NamedTuple

import segno

from rummyscan.webui.phones import phones
from rummyscan.webui.visit import Visit


class Code(NamedTuple):
    """A link, and the picture of its QR code."""

    link: str
    picture: str


def codes_for(visit: Visit, *, camera: bool) -> list[Code]:
    """One for each of the laptop's addresses. Only the laptop is shown the camera's."""
    if visit.on_laptop:
        phones().follow_network()
    links = (phones().camera_links if visit.on_laptop else []) if camera else phones().join_links
    return [Code(link, segno.make(link).svg_data_uri(scale=6, light="#fff")) for link in links]
