"""What the calls return. The native module fills the fields in the order in which they stand here."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import NDArray

if TYPE_CHECKING:
    from ._native import Cloud, Model, ViewModel


@dataclass(slots=True, eq=False)
class Box:
    """The box around an object, upright if up is known."""

    center: NDArray[np.float64]
    axes: NDArray[np.float32]
    """The directions of its length, width and height, one in each row."""
    size: NDArray[np.float32]
    """Its whole extent along each of those."""


@dataclass(slots=True, eq=False)
class Segmentation:
    """A scan taken apart. `labels` has the segment of each point, or -1 for none."""

    labels: NDArray[np.int32]
    roles: NDArray[np.uint8]
    """For each point: 0 none, 1 object, 2 ground, 3 wall, 4 ceiling, 5 other background."""
    segments: list[NDArray[np.uint32]]
    """The indices of each segment's points, counted row by row in an H x W cloud."""
    up: NDArray[np.float32] | None
    """The unit vector that points up, unless it was not given and the scan has no ground."""
    plane_tolerance: float
    gap: float


@dataclass(slots=True, eq=False)
class Object:
    """A segment of a scan, and what it is taken for."""

    scan: int
    """The place of its cloud in the list that was given."""
    segment: int
    class_id: int | None
    """`None` for a kind that the model has not seen, or for a scrap that is no object."""
    name: str | None
    confidence: float
    """From 0 to 1: how likely it is to belong to its class, or if it has none, to the nearest."""
    box: Box
    centroid: NDArray[np.float64]
    indices: NDArray[np.uint32]
    """Of its points, counted row by row in an H x W cloud."""
    mixture: NDArray[np.float32]
    """The share of each class's topic in it."""
    descriptor: NDArray[np.float32]
    """Its L1 distance from another object's says how unlike they are. Empty for a scrap."""


@dataclass(slots=True, eq=False)
class Discovery:
    """The classes found in a list of clouds: every segment in order of cloud, and the model."""

    objects: list[Object]
    model: Model
    questions: list[Object]
    """Up to 200 of the objects, the most worth labelling first."""


@dataclass(slots=True, eq=False)
class Recognition:
    """What one view is taken for. The fields mean what those of `Object` do."""

    class_id: int | None
    name: str | None
    confidence: float
    descriptor: NDArray[np.float32]


@dataclass(slots=True, eq=False)
class ViewDiscovery:
    """The classes found in a list of views: what each is taken for, and the model."""

    objects: list[Recognition]
    model: ViewModel
    questions: list[int]
    """The places in the list of up to 200 views, the most worth labelling first."""


class Frame(NamedTuple):
    """One message of a recording, in the order that `Map.observe` takes."""

    cloud: Cloud
    pose: NDArray[np.float64] | None
    """The 4 x 4 matrix from the cloud's coordinates to the map's, if the recording has poses."""
    time: float


@dataclass(slots=True, eq=False)
class Instance:
    """One physical thing. Its box and velocity are in the map's frame."""

    instance: int
    """Its lasting number."""
    class_id: int | None
    """`None` until there are classes, and for a kind that they do not cover."""
    name: str | None
    confidence: float
    box: Box
    velocity: NDArray[np.float32]
    """Per second. Zero unless it is moving."""


@dataclass(slots=True, eq=False)
class Seen(Instance):
    """An object in one frame."""

    indices: NDArray[np.uint32]
    """Of its points in the frame's cloud."""
    confirmed: bool
    """Whether it is among `Map.objects`, which takes a few sightings."""


@dataclass(slots=True, eq=False)
class MapObject(Instance):
    """An object of a map, with its history."""

    sightings: int
    moving: bool
    gone: bool
    """Whether its place was seen empty, or it moved out of sight."""
    first_seen: float
    last_seen: float
