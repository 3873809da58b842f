"""Keeps a keyring under a key of Vault's transit engine.

    VAULT_ADDR=... VAULT_TOKEN=... python vault_service.py KEY_NAME

Tink's own client for Vault refuses associated data, so this adapter takes its place.
"""

import os
import sys
from base64 import b64decode, b64encode

import hvac

import mrae


class Transit:
    """A key of the type `aes256-gcm96`, which is Vault's default."""

    def __init__(self, client: hvac.Client, key_name: str) -> None:
        self._transit, self._key_name = client.secrets.transit, key_name

    def encrypt(self, plaintext: bytes, associated_data: bytes) -> bytes:
        answer = self._transit.encrypt_data(self._key_name, _text(plaintext), associated_data=_text(associated_data))
        return str(answer["data"]["ciphertext"]).encode()

    def decrypt(self, ciphertext: bytes, associated_data: bytes) -> bytes:
        answer = self._transit.decrypt_data(self._key_name, ciphertext.decode(), associated_data=_text(associated_data))
        return b64decode(answer["data"]["plaintext"])


def _text(data: bytes) -> str:
    return b64encode(data).decode()


if __name__ == "__main__":
    vault = Transit(hvac.Client(os.environ["VAULT_ADDR"], os.environ["VAULT_TOKEN"]), sys.argv[1])
    stored = mrae.Keyring.generate().to_stored(service=vault, context="tenant 7")
    print(mrae.Keyring.from_stored(stored, service=vault, context="tenant 7"))
