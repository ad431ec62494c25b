"""Discover the kinds of object in 3D scans and RGB-D views without labels, and recognise them.

`segment`, `discover`, `Model` and `Map` take NumPy arrays of points, or what `read` returns.
`discover_views` takes images. The clusterers are in `objdisc.estimators`, which needs scikit-learn.
"""

from ._native import (
    VERSION,
    Cemd,
    Cloud,
    Map,
    Model,
    Recording,
    Topics,
    View,
    ViewModel,
    discover,
    discover_views,
    emd,
    lda,
    normals,
    read,
    read_view,
    segment,
    set_threads,
    simulate_rooms,
    spin_images,
)
from ._results import (
    Box,
    Discovery,
    Frame,
    MapObject,
    Object,
    Recognition,
    Seen,
    Segmentation,
    ViewDiscovery,
)

__version__ = VERSION

__all__ = [
    "Box",
    "Cemd",
    "Cloud",
    "Discovery",
    "Frame",
    "Map",
    "MapObject",
    "Model",
    "Object",
    "Recognition",
    "Recording",
    "Seen",
    "Segmentation",
    "Topics",
    "View",
    "ViewDiscovery",
    "ViewModel",
    "discover",
    "discover_views",
    "emd",
    "lda",
    "normals",
    "read",
    "read_view",
    "segment",
    "set_threads",
    "simulate_rooms",
    "spin_images",
]
