"""Key services: Tink's interface, and a real Vault, which `scripts/check/python` starts."""

import io
import os
import runpy
import socket
import uuid

import hvac
import pytest
import requests
import tink
from tink import aead

import mrae


def written(**parties):
    with mrae.open(sink := io.BytesIO(), "wb", **parties) as file:
        file.write(b"text")
    return sink.getvalue()


def opened_by(data, **parties):
    file = mrae.open(io.BytesIO(data), **parties)
    assert file.read() == b"text"
    return file.opened_by


def tink_aead():
    return tink.new_keyset_handle(aead.aead_key_templates.AES256_GCM).primitive(aead.Aead)


class Raising:
    def __init__(self, error):
        self.error, self.calls = error, 0

    def decrypt(self, *_):
        self.calls += 1
        raise self.error

    encrypt = decrypt


def test_each_of_several_parties_opens_a_file(keyring):
    east, west = tink_aead(), tink_aead()
    data = written(service=[east, west], keyring=keyring, passphrase="word")
    assert opened_by(data, service=[tink_aead(), west]) is west
    assert opened_by(data, service=east, keyring=keyring) is keyring
    assert opened_by(data, service=Raising(OSError()), passphrase="word") == "passphrase"


def test_the_exception_of_a_service_is_the_cause():
    service, data = Raising(TimeoutError("too slow")), written(service=tink_aead())
    with pytest.raises(mrae.KeyUnavailable, match="too slow") as caught:
        opened_by(data, service=service, passphrase="word")
    assert caught.value.__cause__ is service.error
    with pytest.raises(mrae.KeyUnavailable, match=r"not mine.*too slow"):
        opened_by(data, service=[Raising(ValueError("not mine")), service])
    with pytest.raises(TimeoutError):
        written(service=service)


def test_an_interrupt_in_a_service_ends_the_call():
    good, service = tink_aead(), Raising(KeyboardInterrupt())
    data = written(service=[good, good], passphrase="word")
    with pytest.raises(KeyboardInterrupt):
        opened_by(data, service=[service, good], passphrase="word")
    assert service.calls == 1


@pytest.mark.parametrize("parties", [{"service": "arn:aws:kms"}, {"service": 7}, {"keyring": [b"key"]}])
def test_what_is_no_party_is_refused(parties):
    with pytest.raises(TypeError, match="must"):
        written(**parties)


@pytest.mark.parametrize("kind", [mrae.Keyring, mrae.DeterministicKeyring, mrae.PrivateKeyring])
def test_a_stored_keyring_loads_for_each_party_and_shows_its_context(kind, keyring):
    class Logging:
        def encrypt(self, plaintext, associated_data):
            seen.append(associated_data)
            return service.encrypt(plaintext, associated_data)

        decrypt = None

    ours, service, seen = kind.generate(), tink_aead(), []
    stored = ours.to_stored(keyring=keyring, service=Logging(), passphrase="word", context="tenant 7")
    assert seen == [b"MRAK\1\3\xffkeyringtenant 7"]
    for party in [{"keyring": keyring}, {"service": service}, {"passphrase": "word"}]:
        assert kind.from_stored(stored, **party, context=b"tenant 7").to_cleartext_json() == ours.to_cleartext_json()
        with pytest.raises(mrae.InvalidTag):
            kind.from_stored(stored, **party, context="tenant 8")


@pytest.fixture
def vault(repository):
    """A client, and a call that gives a service under a new key, with that key's name."""
    client = hvac.Client(os.environ["VAULT_ADDR"], os.environ["VAULT_TOKEN"])
    adapter = runpy.run_path(repository / "python/examples/vault_service.py")["Transit"]

    def new_service(of_client=client):
        client.secrets.transit.create_key(name := uuid.uuid4().hex)
        return adapter(of_client, name), name

    return client, new_service


def test_vault_opens_after_a_rotation_and_refuses_another_context_or_key(vault, keyring):
    client, new_service = vault
    service, name = new_service()
    stored, data = keyring.to_stored(service=service, context="north"), written(service=service)
    client.secrets.transit.rotate_key(name)
    assert mrae.Keyring.from_stored(stored, service=service, context="north").primary == keyring.primary
    assert opened_by(data, service=service) is service

    def refused(service, context, words):
        with pytest.raises(mrae.KeyUnavailable, match=words) as caught:
            mrae.Keyring.from_stored(stored, service=service, context=context)
        assert isinstance(caught.value.__cause__, hvac.exceptions.InvalidRequest)

    refused(service, "south", "authentication failed")
    refused(new_service()[0], "north", "authentication failed")
    client.secrets.transit.update_key_configuration(name, min_decryption_version=2)
    refused(service, "north", "too old")


def test_a_vault_that_is_down_is_named_and_the_passphrase_still_opens(vault):
    data = written(service=vault[1]()[0], passphrase="word")
    with socket.socket() as unserved:
        unserved.bind(("127.0.0.1", 0))
        down, _ = vault[1](hvac.Client(f"http://127.0.0.1:{unserved.getsockname()[1]}", "token"))
        with pytest.raises(mrae.KeyUnavailable) as caught:
            opened_by(data, service=down)
        assert isinstance(caught.value.__cause__, requests.ConnectionError)
        assert opened_by(data, service=down, passphrase="word") == "passphrase"
