"""PCL's stages, through the program `pcl.cpp`."""

import json
import subprocess
from pathlib import Path

import numpy as np
from timing import PATIENCE, SCRATCH

SOURCE = Path(__file__).parent.parent / "pcl.cpp"
PROGRAM = SCRATCH / "pcl"
LIBRARIES = ["common", "io", "features", "search", "kdtree", "segmentation", "sample_consensus"]
FIELDS = ["x", "y", "z", "normal_x", "normal_y", "normal_z", "curvature"]

Timed = tuple[float, list[float]]


def build() -> None:
    """Compiles with no -march flag, which would change Eigen's alignment from the library's."""
    if PROGRAM.exists() and PROGRAM.stat().st_mtime >= SOURCE.stat().st_mtime:
        return
    headers = sorted(Path("/usr/include").glob("pcl-*"))
    if not headers:
        raise FileNotFoundError("PCL is not installed: apt-get install g++ libpcl-dev")
    flags = [
        "-O3",
        "-DNDEBUG",
        "-fopenmp",
        "-std=c++17",
        f"-I{headers[-1]}",
        "-I/usr/include/eigen3",
    ]
    links = [f"-lpcl_{library}" for library in LIBRARIES]
    subprocess.run(["g++", *flags, SOURCE, "-o", PROGRAM, *links], check=True)


def run(stage: str, *arguments: object) -> Timed:
    build()
    command = [str(word) for word in (PROGRAM, PATIENCE, stage, *arguments)]
    seconds, values = json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)
    return seconds, values


def saved(rows: list[list[float]], name: str = "input") -> Path:
    """A binary PCD file of rows that hold a position, or that and a normal with its curvature."""
    values = np.array(rows, np.float32)
    count, width = values.shape
    header = (
        f"VERSION 0.7\nFIELDS {' '.join(FIELDS[:width])}\n"
        f"SIZE{' 4' * width}\nTYPE{' F' * width}\nCOUNT{' 1' * width}\n"
        f"WIDTH {count}\nHEIGHT 1\nPOINTS {count}\nDATA binary\n"
    )
    path = SCRATCH / f"{name}.pcd"
    path.write_bytes(header.encode() + values.tobytes())
    return path


def saved_each(clouds: list[list[list[float]]]) -> list[Path]:
    return [saved(rows, f"input{number}") for number, rows in enumerate(clouds)]


def convert(path: str, encoding: str) -> tuple[float, str]:
    output = SCRATCH / f"{encoding}.pcd"
    return run("convert", path, encoding, output)[0], str(output)


def read(path: str, has_color: bool) -> Timed:
    return run("read", path, has_color)


def normals(points: list[list[float]], radius: float, stride: int) -> Timed:
    return run("normals", saved(points), radius, stride)


def organised_normals(path: str, radius: float, stride: int) -> Timed:
    return run("normals", path, radius, stride)


def integral_normals(path: str, stride: int) -> Timed:
    return run("integral_normals", path, stride)


def plane(points: list[list[float]], tolerance: float) -> tuple[float, int]:
    seconds, [inliers] = run("plane", saved(points), tolerance)
    return seconds, int(inliers)


def segments(points: list[list[float]], gap: float) -> Timed:
    return run("segments", saved(points), gap)


def spin(clouds: list[list[list[float]]], support: float, angular: bool, stride: int) -> Timed:
    return run("spin", support, angular, stride, *saved_each(clouds))


def vfh(clouds: list[list[list[float]]]) -> Timed:
    return run("vfh", *saved_each(clouds))
