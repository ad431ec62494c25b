from collections.abc import Iterable, Iterator, Sequence
from os import PathLike
from typing import Any, Final, Literal, Protocol, TypeAlias, TypedDict, final, type_check_only

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray
from typing_extensions import Self, Unpack

from ._results import (
    Discovery,
    Frame,
    MapObject,
    Object,
    Recognition,
    Seen,
    Segmentation,
    ViewDiscovery,
)

_Path: TypeAlias = str | PathLike[str]
_Points: TypeAlias = Cloud | ArrayLike
_Up: TypeAlias = Literal["x", "y", "z", "-x", "-y", "-z"] | ArrayLike
_Distance: TypeAlias = Literal["l2", "l1", "cemd"]

@type_check_only
class _Known(TypedDict, total=False):
    colors: ArrayLike | None
    intensities: ArrayLike | None
    viewpoint: ArrayLike | None
    up: _Up | None
    range: Sequence[float] | None

@type_check_only
class _Sparse(Protocol):
    def tocsr(self) -> Any: ...

VERSION: Final[str]

@final
class Cloud:
    def __new__(
        cls,
        points: _Points,
        *,
        colors: ArrayLike | None = None,
        intensities: ArrayLike | None = None,
        viewpoint: ArrayLike | None = None,
        up: _Up | None = None,
        range: Sequence[float] | None = None,
    ) -> Self: ...
    @property
    def points(self) -> NDArray[np.float32 | np.float64]: ...
    @property
    def colors(self) -> NDArray[np.uint8] | None: ...
    @property
    def intensities(self) -> NDArray[np.float32] | None: ...
    @property
    def viewpoint(self) -> NDArray[np.float64] | None: ...
    @property
    def up(self) -> NDArray[np.float32] | str | None: ...
    @property
    def range(self) -> tuple[float, float] | None: ...
    def __len__(self) -> int: ...
    def __array__(
        self, dtype: DTypeLike | None = None, copy: bool | None = None
    ) -> NDArray[Any]: ...
    def __getnewargs_ex__(self) -> tuple[tuple[NDArray[Any]], _Known]: ...

@final
class Model:
    def classify(
        self, points: _Points, *, segmented: bool | None = None, **known: Unpack[_Known]
    ) -> list[Object]: ...
    def learn(
        self,
        clouds: Iterable[_Points],
        *,
        labels: dict[tuple[int, int], str] | None = None,
        segmented: bool | None = None,
        **known: Unpack[_Known],
    ) -> list[Object]: ...
    @property
    def names(self) -> list[str | None]: ...
    def set_name(self, class_id: int, name: str) -> None: ...
    def save(self, path: _Path) -> None: ...
    @staticmethod
    def load(path: _Path) -> Model: ...

@final
class Map:
    def __new__(
        cls,
        model: Model | None = None,
        *,
        classes: int | None = None,
        up: _Up | None = None,
        seed: int = 0,
    ) -> Self: ...
    def observe(
        self,
        points: _Points,
        pose: ArrayLike | None = None,
        time: float | None = None,
        **known: Unpack[_Known],
    ) -> list[Seen]: ...
    def objects(self) -> list[MapObject]: ...
    def shape(self, instance: int) -> Cloud: ...
    def find_classes(self, labels: dict[int, str] | None = None) -> list[int]: ...
    @property
    def model(self) -> Model | None: ...
    @property
    def frames(self) -> int: ...
    def set_name(self, class_id: int, name: str) -> None: ...
    def save(self, path: _Path) -> None: ...
    @staticmethod
    def load(path: _Path) -> Map: ...

@final
class Recording:
    def __new__(
        cls, path: _Path, *, topic: str | None = None, frame: str | None = None, poses: bool = True
    ) -> Self: ...
    @property
    def topic(self) -> str: ...
    def __len__(self) -> int: ...
    def __getitem__(self, index: int, /) -> Frame: ...
    def __iter__(self) -> Iterator[Frame]: ...

@final
class View:
    def __new__(
        cls,
        colors: ArrayLike | None = None,
        *,
        depth: ArrayLike | None = None,
        intrinsics: Sequence[float] | None = None,
        mask: ArrayLike | None = None,
    ) -> Self: ...
    def cloud(self) -> Cloud: ...

@final
class ViewModel:
    def classify(self, view: View) -> Recognition: ...
    def learn(
        self, views: Sequence[View], *, labels: dict[int, str] | None = None
    ) -> list[Recognition]: ...
    @property
    def names(self) -> list[str | None]: ...
    def set_name(self, class_id: int, name: str) -> None: ...
    def save(self, path: _Path) -> None: ...
    @staticmethod
    def load(path: _Path) -> ViewModel: ...

@final
class Topics:
    @property
    def phi(self) -> NDArray[np.float32]: ...
    def infer(self, counts: ArrayLike | _Sparse) -> NDArray[np.float32]: ...

@final
class Cemd:
    def __new__(cls, histograms: ArrayLike) -> Self: ...
    @property
    def ground_cost(self) -> NDArray[np.float32]: ...
    def distance(self, a: ArrayLike, b: ArrayLike, *, exact: bool = False) -> float: ...
    def pairwise(
        self, a: ArrayLike, b: ArrayLike, *, exact: bool = False
    ) -> NDArray[np.float64]: ...

def read(
    path: _Path,
    *,
    intrinsics: Sequence[float] | None = None,
    depth_scale: float | None = None,
    color: _Path | None = None,
    floats_per_point: int | None = None,
) -> Cloud: ...
def read_view(path: _Path) -> View: ...
def simulate_rooms(scans: int = 39, objects: int = 82, *, seed: int = 0) -> list[Cloud]: ...
def segment(
    points: _Points,
    *,
    plane_tolerance: float | None = None,
    gap: float | None = None,
    seed: int = 0,
    **known: Unpack[_Known],
) -> Segmentation: ...
def discover(
    clouds: Iterable[_Points],
    *,
    classes: int | None = None,
    segmented: bool = False,
    up: _Up | None = None,
    labels: dict[tuple[int, int], str] | None = None,
    method: str | None = None,
    paper: bool = False,
    seed: int = 0,
    scale: float | None = None,
    plane_tolerance: float | None = None,
    gap: float | None = None,
    support: float | None = None,
    alpha: float | None = None,
    beta: float | None = None,
) -> Discovery: ...
def discover_views(
    views: Sequence[View],
    *,
    classes: int | None = None,
    labels: dict[int, str] | None = None,
    method: str | None = None,
    distance: _Distance | None = None,
    paper: bool = False,
    seed: int = 0,
) -> ViewDiscovery: ...
def normals(
    points: _Points,
    *,
    neighbors: int | None = None,
    radius: float | None = None,
    **known: Unpack[_Known],
) -> NDArray[np.float32]: ...
def spin_images(
    points: _Points,
    normals: ArrayLike,
    *,
    support: float,
    raster: Sequence[int] = ...,
    kind: Literal["angular", "standard"] = "angular",
    support_cosine: float = 0.0,
) -> NDArray[np.float32]: ...
def emd(a: ArrayLike, b: ArrayLike, cost: ArrayLike) -> float: ...
def lda(
    counts: ArrayLike | _Sparse,
    topics: int,
    *,
    alpha: float = 0.1,
    beta: float = 0.1,
    sweeps: int | None = None,
    chains: int = 4,
    seed: int = 0,
) -> tuple[Topics, NDArray[np.float32]]: ...
def set_threads(count: int | None) -> None: ...
def kmeans(
    rows: ArrayLike, clusters: int, restarts: int, seed: int
) -> tuple[NDArray[np.intp], NDArray[np.float32], float]: ...
def nearest_centers(rows: ArrayLike, centers: ArrayLike) -> NDArray[np.intp]: ...
def linkage(
    rows: ArrayLike, clusters: int, metric: str, linkage: str
) -> tuple[NDArray[np.intp], NDArray[np.float64]]: ...
def manifolds(
    rows: ArrayLike, clusters: int | None, metric: str, seed: int
) -> tuple[NDArray[np.intp], int]: ...
