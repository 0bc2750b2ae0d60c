"""Names for the arrays that the pipeline passes around."""

from typing import Any

from numpy.typing import NDArray

# Height × width × 3 bytes, always in RGB order.
Picture = NDArray[Any]
Array = NDArray[Any]
