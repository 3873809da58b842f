"""Fast authenticated encryption that survives a repeated nonce. The code is unaudited.

`Keyring` and `DeterministicKeyring` encrypt values and Arrow columns, and `open` encrypts files, also for
a `PublicKeyring` or a key service. `AESGCMSIV` and `AESSIV` stand in for the classes of pyca/cryptography.
"""

from mrae._files import open
from mrae._mrae import (
    AESGCMSIV,
    AESSIV,
    Column,
    DeterministicKeyring,
    InvalidTag,
    KeyInfo,
    Keyring,
    KeyUnavailable,
    PrivateKeyring,
    PublicKeyring,
    __version__,
)

__all__ = [
    "AESGCMSIV",
    "AESSIV",
    "Column",
    "DeterministicKeyring",
    "InvalidTag",
    "KeyInfo",
    "KeyUnavailable",
    "Keyring",
    "PrivateKeyring",
    "PublicKeyring",
    "__version__",
    "open",
]
