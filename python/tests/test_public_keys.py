"""Public and private keyrings."""

import io
import pickle

import pytest

import mrae


def test_only_the_private_keyring_opens_also_after_a_rotation():
    private = mrae.PrivateKeyring.generate()
    public = mrae.PublicKeyring.from_cleartext_json(private.public().to_cleartext_json())
    with mrae.open(sink := io.BytesIO(), "wb", keyring=public) as file:
        file.write(b"text")
    private.make_primary(private.add())
    file = mrae.open(io.BytesIO(sink.getvalue()), keyring=[public, private])
    assert file.read() == b"text" and file.opened_by is private
    with pytest.raises(mrae.KeyUnavailable, match="a public key opens nothing"):
        mrae.open(io.BytesIO(sink.getvalue()), keyring=public)


def test_the_roles_stay_apart(keyring):
    private = mrae.PrivateKeyring.generate()
    for kind, other, words in [
        (mrae.PublicKeyring, private, "it is secret"),
        (mrae.PublicKeyring, keyring, "it is secret"),
        (mrae.PrivateKeyring, private.public(), "wrong type"),
        (mrae.Keyring, private, "wrong type"),
    ]:
        with pytest.raises(ValueError, match=words):
            kind.from_cleartext_json(other.to_cleartext_json())
    with pytest.raises(ValueError, match="could replace it"):
        keyring.to_stored(keyring=private.public())
    with pytest.raises(ValueError, match="only for stored keyrings"):
        mrae.open(io.BytesIO(), "wb", keyring=keyring, context=b"\xffkeyring")
    with pytest.raises(TypeError, match="never pickled"):
        pickle.dumps(private)
