"""From a picture to tiles in rows."""

import os

# Without this, Windows takes up to minutes to open some webcams. OpenCV copies the environment
# as it loads, so this must come before any module of this package imports it.
os.environ.setdefault("OPENCV_VIDEOIO_MSMF_ENABLE_HW_TRANSFORMS", "0")
