import json
import pickle

import pytest
from tink import aead, daead, json_proto_keyset_format, secret_key_access

import mrae


def test_tink_and_we_open_each_others_values(keyring):
    def tinks(keyring, primitive):
        return json_proto_keyset_format.parse(keyring.to_cleartext_json(), secret_key_access.TOKEN).primitive(primitive)

    tink = tinks(keyring, aead.Aead)
    assert tink.decrypt(keyring.seal(b"text", associated_data=b"aad"), b"aad") == b"text"
    assert keyring.open(tink.encrypt(b"text", b"aad"), associated_data=b"aad") == b"text"
    searchable = mrae.DeterministicKeyring.generate()
    expected = tinks(searchable, daead.DeterministicAead).encrypt_deterministically(b"text", b"")
    assert searchable.encrypt(b"text") == expected and searchable.decrypt(expected) == b"text"
    with pytest.raises(TypeError):
        keyring.seal(b"text", b"aad")


def test_a_rotation(keyring):
    ring = mrae.DeterministicKeyring.generate()
    old_key, old, new_key = ring.primary, ring.encrypt(b"value"), ring.add()
    assert ring.reencrypt(old) is None
    ring.make_primary(new_key)
    new = ring.reencrypt(old)
    assert ring.encrypt_under_each_key(b"value") == [new, old]
    with pytest.raises(ValueError, match="disable it first"):
        ring.remove(old_key)
    ring.disable(old_key)
    assert [(key.id, key.status, key.is_primary) for key in ring.keys()] == [  # noqa: SIM118
        (old_key, "disabled", False),
        (new_key, "enabled", True),
    ]
    with pytest.raises(mrae.KeyUnavailable, match="disabled"):
        ring.decrypt(old)
    ring.enable(old_key)

    stored = ring.to_encrypted_json(keyring, associated_data=b"aad")
    assert (
        mrae.DeterministicKeyring.from_encrypted_json(stored, keyring, associated_data=b"aad").decrypt(old) == b"value"
    )
    with pytest.raises(mrae.InvalidTag):
        mrae.DeterministicKeyring.from_encrypted_json(stored, keyring)


def test_an_imported_key_opens_what_pyca_style_code_wrote(keyring):
    key, nonce = mrae.AESGCMSIV.generate_key(256), bytes(range(12))
    keyring.import_key(key)
    assert keyring.open(nonce + mrae.AESGCMSIV(key).encrypt(nonce, b"text", None)) == b"text"


def test_keys_are_never_shown_or_pickled(keyring):
    text = keyring.to_cleartext_json()
    secret = json.loads(text)["key"][0]["keyData"]["value"]
    assert repr(keyring) == f"<mrae.Keyring: 1 keys, primary {keyring.primary}>"
    for wrong in [text[:-9], text + "\ud800", text.replace("SivKey", "Key!"), text.encode()]:
        with pytest.raises((ValueError, TypeError)) as caught:
            mrae.Keyring.from_cleartext_json(wrong)
        assert secret not in repr((caught.value, caught.value.__cause__, caught.value.__context__))
    for holder in [keyring, mrae.DeterministicKeyring.generate(), mrae.AESGCMSIV(bytes(32)), mrae.AESSIV(bytes(32))]:
        for protocol in range(pickle.HIGHEST_PROTOCOL + 1):
            with pytest.raises(TypeError, match="never pickled"):
                pickle.dumps(holder, protocol)
