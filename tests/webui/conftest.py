import pytest

from tests.webui.household import House


@pytest.fixture
def house(tmp_path):
    return House(tmp_path / "data")


@pytest.fixture
def laptop(house):
    return house.laptop
