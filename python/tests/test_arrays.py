import pickle

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import objdisc

POINTS = np.arange(36, dtype=np.float32).reshape(12, 3)


def packed(points):
    """As in a PointCloud2 whose points take 15 bytes."""
    records = np.zeros(len(points), [("ring", "u1"), ("xyz", "f4", 3), ("time", "u2")])
    records["xyz"] = points
    return records["xyz"]


LAYOUTS = {
    "float64": lambda points: points.astype(np.float64),
    "integers": lambda points: points.astype(np.int16),
    "big-endian": lambda points: points.astype(">f4"),
    "column-major": np.asfortranarray,
    "some columns": lambda points: np.c_[points, points][:, :3],
    "reversed": lambda points: points[::-1, ::-1].copy()[::-1, ::-1],
    "packed": packed,
    "read-only": lambda points: np.frombuffer(points.tobytes(), np.float32).reshape(-1, 3),
    "lists": lambda points: points.tolist(),
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_any_layout_gives_the_same_points(layout):
    assert_array_equal(objdisc.Cloud(LAYOUTS[layout](POINTS)).points, POINTS)
    laid = LAYOUTS[layout](POINTS)
    assert_array_equal(objdisc.Cemd(laid).ground_cost, objdisc.Cemd(POINTS).ground_cost)


def test_an_image_of_points_keeps_its_shape():
    image = POINTS.reshape(3, 4, 3).transpose(1, 0, 2)
    assert_array_equal(objdisc.Cloud(image), image)
    assert objdisc.segment(image).labels.shape == (4, 3)


def test_map_coordinates_keep_their_millimetres():
    points = POINTS.astype(np.float64) / 1000 + [500_000, 4_900_000, 0]
    assert_array_equal(objdisc.Cloud(points).points, points)


def test_what_is_known_of_a_cloud_outlasts_a_pickle():
    known = {"intensities": POINTS[:, 0], "viewpoint": [1, 2, 3], "range": (1, 9), "up": [0, 0, 1]}
    cloud = pickle.loads(pickle.dumps(objdisc.Cloud(POINTS, colors=POINTS / 255, **known)))
    assert_array_equal(cloud.colors, POINTS)
    for name, value in known.items():
        assert_array_equal(getattr(cloud, name), value)
    assert objdisc.Cloud(cloud.points, up="-z").up == "-z"


@pytest.mark.parametrize(
    ("points", "known", "message"),
    [
        (np.zeros((5, 4)), {}, r"\[5, 4\].*points\[:, :3\]"),
        (POINTS * 1j, {}, "real numbers"),
        ("scan.pcd", {}, "shape"),
        (POINTS, {"colors": POINTS}, "from 0 to 1"),
        (POINTS, {"intensities": [1, 2]}, r"\[2\], but must be \[12\]"),
        (POINTS, {"up": "sky"}, "sky"),
        (POINTS, {"up": [0, 0, 0]}, "not zero"),
        (POINTS, {"viewpoint": [0, np.nan, 0]}, "finite"),
        (POINTS, {"gap": -1}, "gap"),
    ],
)
def test_bad_input_is_a_value_error_that_names_it(points, known, message):
    with pytest.raises(ValueError, match=message):
        objdisc.segment(points, **known)


@pytest.mark.parametrize("count", [0, 1, 500])
def test_a_cloud_with_no_readings_has_no_segments(count):
    points = np.full((count, 3), np.nan)
    assert objdisc.segment(points).labels.tolist() == [-1] * count
    assert np.isnan(objdisc.normals(points)).all()
