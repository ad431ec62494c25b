import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from rosbags.rosbag1 import Writer
from rosbags.typesys import Stores, get_types_from_msg, get_typestore

import objdisc

STORE = get_typestore(Stores.ROS1_NOETIC)
STORE.register(
    get_types_from_msg("geometry_msgs/TransformStamped[] transforms", "tf2_msgs/msg/TFMessage")
)
POINTS = np.arange(1, 13, dtype=np.float32).reshape(4, 3)


def message(name, *fields):
    return STORE.types[name.replace("/", "/msg/")](*fields)


def header(second, frame):
    return message("std_msgs/Header", 0, message("builtin_interfaces/Time", second, 0), frame)


def cloud(second):
    fields = [
        message("sensor_msgs/PointField", name, 4 * at, 7, 1) for at, name in enumerate("xyz")
    ]
    data = POINTS.ravel().view(np.uint8)
    return message(
        "sensor_msgs/PointCloud2", header(second, "lidar"), 1, 4, fields, False, 12, 48, data, True
    )


def quarter_turn(second):
    turn = message("geometry_msgs/Quaternion", 0, 0, 0.5**0.5, 0.5**0.5)
    pose = message("geometry_msgs/Transform", message("geometry_msgs/Vector3", second, 0, 0), turn)
    return message(
        "tf2_msgs/TFMessage",
        [message("geometry_msgs/TransformStamped", header(second, "map"), "lidar", pose)],
    )


@pytest.fixture
def bag(tmp_path):
    """Three clouds, of which the first comes before any pose."""
    with Writer(tmp_path / "run.bag") as writer:
        for topic, make, seconds in ("/points", cloud, [1, 2, 3]), ("/tf", quarter_turn, [2, 3]):
            kind = make(0).__msgtype__
            connection = writer.add_connection(topic, kind, typestore=STORE)
            for second in seconds:
                writer.write(connection, second * 10**9, STORE.serialize_ros1(make(second), kind))
    return tmp_path / "run.bag"


def test_frames_come_with_their_poses_and_those_with_none_are_left_out(bag):
    with pytest.warns(UserWarning, match="1 of 3 frames"):
        recording = objdisc.Recording(bag)
    assert (recording.topic, [frame.time for frame in recording]) == ("/points", [2, 3])
    assert_array_equal(recording[-1].cloud.points, POINTS)
    assert_allclose(recording[-1].pose @ [1, 0, 0, 1], [3, 1, 0, 1], atol=1e-9)
    assert objdisc.Map().observe(*recording[0]) == []
    assert [frame.pose for frame in objdisc.Recording(bag, poses=False)] == [None] * 3


def test_a_wrong_topic_is_refused_with_the_right_ones(bag):
    with pytest.raises(ValueError, match="/points"):
        objdisc.Recording(bag, topic="/scan")
