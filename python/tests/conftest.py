from pathlib import Path

import pytest
from tink import aead, daead

import mrae

aead.register()
daead.register()


@pytest.fixture
def repository():
    return Path(__file__).parents[2]


@pytest.fixture
def keyring():
    return mrae.Keyring.generate()
