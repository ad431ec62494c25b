import pickle

import numpy as np
import pytest
from numpy.testing import assert_allclose

import objdisc


def pose(step):
    cos, sin = np.cos(step / 10), np.sin(step / 10)
    return np.array([[cos, -sin, 0, step / 20], [sin, cos, 0, 0], [0, 0, 1, 1], [0, 0, 0, 1]])


def frame(room, step):
    """The room's points as a sensor at that pose has them."""
    return (room - pose(step)[:3, 3]) @ pose(step)[:3, :3]


def test_each_object_is_in_the_map_once(room, found):
    world = objdisc.Map(found.model, up="z")
    for step in range(6):
        seen = world.observe(frame(room, step), pose(step), step / 10)
    objects = {it.instance: it for it in world.objects()}
    largest = max(seen, key=lambda it: len(it.indices))
    assert len(objects) == pytest.approx(len(seen), abs=1)
    assert (objects[largest.instance].sightings, world.frames) == (6, 6)
    assert objects[largest.instance].last_seen == 0.5
    own = room[largest.indices]
    assert_allclose(largest.box.center, (own.min(axis=0) + own.max(axis=0)) / 2, atol=0.15)
    assert_allclose(world.shape(largest.instance).points.mean(axis=0), own.mean(axis=0), atol=0.2)

    copy = pickle.loads(pickle.dumps(world))
    assert largest.instance in [it.instance for it in copy.observe(frame(room, 6), pose(6))]
    asked = copy.find_classes()[0]
    copy.find_classes({asked: "mine"})
    assert {it.instance: it.name for it in copy.objects()}[asked] == "mine"
    copy.set_name(0, "box")
    assert copy.model.names[0] == "box"


@pytest.mark.parametrize(
    ("wrong", "message"),
    [(pose(3).T, "transposed"), (np.diag([2, 2, 2, 1]), "scales"), (np.eye(3), "4 x 4")],
)
def test_a_wrong_pose_is_refused(room, wrong, message):
    with pytest.raises(ValueError, match=message):
        objdisc.Map().observe(room, wrong)
