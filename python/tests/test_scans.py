import csv
import pickle

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import objdisc


def verdicts(objects):
    return [(it.class_id, it.name, it.confidence) for it in objects]


def test_each_point_has_its_segment_and_role(room):
    scene = objdisc.segment(room, up="z")
    assert len(scene.segments) == scene.labels.max() + 1 > 0
    for number, indices in enumerate(scene.segments):
        assert_array_equal(np.flatnonzero(scene.labels == number), indices)
    assert_array_equal(scene.roles == 1, scene.labels >= 0)
    assert np.median(np.abs(room[scene.roles == 2, 2])) < 0.02
    assert_allclose(scene.up, [0, 0, 1], atol=0.02)
    assert_array_equal(objdisc.segment(room.astype(np.float64), up="z").labels, scene.labels)


def test_an_object_describes_its_own_points(rooms, found):
    assert {it.class_id for it in found.objects} - {None} == set(range(5))
    it = next(it for it in found.objects if it.scan > 0 and it.class_id is not None)
    points = rooms[it.scan].points.reshape(-1, 3)[it.indices]
    assert_allclose(points.mean(axis=0), it.centroid, atol=1e-3)
    assert_allclose(
        np.abs((points - it.box.center) @ it.box.axes.T).max(axis=0), it.box.size / 2, atol=0.01
    )
    assert it.mixture.sum() == pytest.approx(1, abs=1e-3)


def test_answers_to_the_questions_name_the_classes(rooms, found):
    def size(it):
        return "tall" if it.box.size[2] > 1.2 else "short"

    labels = {(it.scan, it.segment): size(it) for it in found.questions[:12]}
    taught = objdisc.discover(rooms, labels=labels)
    names = {(it.scan, it.segment): it.name for it in taught.objects}
    assert labels.items() <= names.items()
    assert sum(name is not None for name in names.values()) > 2 * len(labels)
    assert not labels.keys() & {(it.scan, it.segment) for it in taught.questions}
    assert taught.model.learn(rooms[:1], labels={(0, 0): "mine"})[0].name == "mine"


def test_a_model_is_the_same_from_a_file_or_a_pickle(rooms, found, tmp_path):
    model = pickle.loads(pickle.dumps(found)).model
    expected = verdicts(found.model.classify(rooms[1]))
    assert verdicts(model.classify(rooms[1])) == expected != []
    model.set_name(2, "chair")
    model.save(tmp_path / "model.objdisc")
    assert objdisc.Model.load(tmp_path / "model.objdisc").names == [None, None, "chair", None, None]


@pytest.mark.parametrize(
    ("kind", "load", "classify"),
    [
        ("scans", objdisc.Model.load, lambda model, path: model.classify(objdisc.read(path))[0]),
        (
            "views",
            objdisc.ViewModel.load,
            lambda model, path: model.classify(objdisc.read_view(path)),
        ),
    ],
)
def test_the_command_s_models_give_the_command_s_answers(fixtures, kind, load, classify):
    model = pickle.loads(pickle.dumps(load(fixtures / kind / "model.objdisc")))
    rows = list(csv.DictReader((fixtures / kind / "expected.csv").read_text().splitlines()))
    answers = [classify(model, fixtures / kind / row["file"]) for row in rows]
    assert [str(it.class_id).replace("None", "unknown") for it in answers] == [
        row["class"] for row in rows
    ]


def test_learning_changes_the_model_unless_it_fails(rooms, found):
    model = pickle.loads(pickle.dumps(found.model))
    before = pickle.dumps(model)
    with pytest.raises(ValueError, match="unit"):
        model.learn([room.points * 1000 for room in rooms[:3]])
    assert pickle.dumps(model) == before
    assert {it.scan for it in model.learn(objdisc.simulate_rooms(2, 6, seed=1))} == {0, 1}
    assert pickle.dumps(model) != before


def test_views_come_from_arrays():
    def disc(radius, color):
        mask = np.hypot(*np.ogrid[-24:24, -24:24]) < radius
        return objdisc.View(mask[..., None] * np.uint8(color), mask=mask)

    colors = [[220, 30, 30], [30, 30, 220]]
    views = [disc(10 + step / 2, color) for color in colors for step in range(16)]
    found = objdisc.discover_views(views, classes=2)
    classes = [it.class_id for it in found.objects]
    assert classes == [classes[0]] * 16 + [1 - classes[0]] * 16
    assert found.model.learn(views[-1:], labels={0: "blue"})[0].name == "blue"
    named = objdisc.discover_views(views, labels={0: "red", 31: "blue"})
    assert [it.name for it in named.objects] == ["red"] * 16 + ["blue"] * 16

    cloud = objdisc.View(depth=np.full((2, 4), 2.0), intrinsics=(2, 2, 0, 0)).cloud()
    assert_allclose(cloud.points[1, 3], [3, 1, 2])
    with pytest.raises(ValueError, match="metres"):
        objdisc.View(depth=np.ones((2, 4), np.uint16), intrinsics=(2, 2, 0, 0))


def test_errors_are_ordinary_exceptions(fixtures, room, tmp_path):
    for load in objdisc.read, objdisc.Model.load, objdisc.Map.load:
        with pytest.raises(FileNotFoundError, match=r"absent\.pcd"):
            load(tmp_path / "absent.pcd")
    with pytest.raises(ValueError, match="a model of views"):
        objdisc.Model.load(fixtures / "views/model.objdisc")
    with pytest.raises(TypeError, match="list of clouds"):
        objdisc.discover(room)
    with pytest.raises(ValueError, match="'hierarchy'"):
        objdisc.discover([room], method="best")
