"""These use the `warpglass` that Python finds: the checkout's under ctest, or an installed wheel."""

import shutil
from pathlib import Path

import pytest


@pytest.fixture
def examples() -> Path:
    return Path(__file__).parents[2] / "resources" / "examples"


@pytest.fixture
def kernels(tmp_path: Path) -> Path:
    """A copy, which a test may edit."""
    return Path(shutil.copytree(Path(__file__).parent / "kernels", tmp_path / "kernels"))
