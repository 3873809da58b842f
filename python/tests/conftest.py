import subprocess
import sys
import textwrap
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


@pytest.fixture
def run_program(tmp_path, keyring):
    """Runs code in a process of its own, in `tmp_path`, with `mrae` and the same `keyring`."""

    def run(code, **options):
        start = (
            f"import io, os, sys, mrae\nkeyring = mrae.Keyring.from_cleartext_json({keyring.to_cleartext_json()!r})\n"
        )
        options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True, "cwd": tmp_path, **options}
        return subprocess.run([sys.executable, "-c", start + textwrap.dedent(code)], timeout=120, **options)

    return run
