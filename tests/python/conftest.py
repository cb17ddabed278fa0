"""Fixtures that several test files use."""

import pytest
import stand_in


@pytest.fixture
def sec():
    with stand_in.running() as server:
        yield server
