from pathlib import Path

import pytest

import objdisc


@pytest.fixture(scope="session")
def fixtures():
    """Models that the command saved, with inputs and the answers that it gave."""
    return Path(__file__).parents[2] / "tests/fixtures/v1"


@pytest.fixture(scope="session")
def rooms():
    return objdisc.simulate_rooms(12, 36)


@pytest.fixture(scope="session")
def room(rooms):
    """A bare N x 3 array with missing returns."""
    return rooms[0].points.reshape(-1, 3)


@pytest.fixture(scope="session")
def found(rooms):
    return objdisc.discover(rooms, classes=5)
