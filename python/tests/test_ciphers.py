"""AESGCMSIV and AESSIV beside pyca/cryptography."""

import array
import random
import sys
import threading

import pytest
from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers import aead as pyca

import mrae

KEY, NONCE = bytes(range(32)), bytes(12)


def test_random_inputs_give_pycas_bytes():
    rng = random.Random(1)

    def some():
        return rng.randbytes(rng.choice([0, 1, 15, 16, 17, rng.randrange(700), rng.randrange(70_000)]))

    for _ in range(300):
        for name, key_len, front, associated in [
            ("AESGCMSIV", rng.choice([16, 32]), [rng.randbytes(12)], some()),
            ("AESSIV", rng.choice([32, 64]), [], [some() for _ in range(rng.randrange(4))]),
        ]:
            key, data, associated = rng.randbytes(key_len), some(), rng.choice([associated, None])
            ours, theirs = getattr(mrae, name)(key), getattr(pyca, name)(key)
            sealed = ours.encrypt(*front, data, associated)
            assert sealed == theirs.encrypt(*front, data, associated)
            assert ours.decrypt(*front, sealed, associated) == data

            buffer, opened = bytearray(len(sealed)), bytearray(len(data))
            assert ours.encrypt_into(*front, data, associated, buffer) == len(sealed) and buffer == sealed
            assert ours.decrypt_into(*front, sealed, associated, opened) == len(data) and opened == data
            buffer[rng.randrange(len(buffer))] ^= 1
            with pytest.raises(mrae.InvalidTag):
                ours.decrypt(*front, buffer, associated)


def outcome(module, call):
    try:
        return eval(call, {"GCM": module.AESGCMSIV, "SIV": module.AESSIV, "array": array, "KEY": KEY, "NONCE": NONCE})
    except (InvalidTag, mrae.InvalidTag):
        return "InvalidTag"
    except Exception as error:
        return type(error)


@pytest.mark.parametrize(
    "call",
    [
        "GCM(KEY[:15])",
        "GCM('k' * 32)",
        "GCM(32)",
        "GCM(key=bytearray(KEY)).encrypt(nonce=memoryview(NONCE), data=b'', associated_data=None)",
        "GCM(KEY).encrypt(NONCE[:11], b'', None)",
        "GCM(KEY).encrypt(NONCE, 'text', None)",
        "GCM(KEY).encrypt(NONCE, [1], None)",
        "GCM(KEY).encrypt(NONCE, None, None)",
        "GCM(KEY).encrypt(NONCE, b'', 'text')",
        "GCM(KEY).encrypt(NONCE, b'')",
        "GCM(KEY).decrypt(NONCE, b'short', None)",
        "GCM(KEY).decrypt(b'', bytes(20), None)",
        "GCM(KEY).encrypt_into(NONCE, b'', None, bytearray(17))",
        "GCM(KEY).encrypt_into(NONCE, b'', None, bytes(16))",
        "len(GCM.generate_key(bit_length=128))",
        "GCM.generate_key(100)",
        "GCM.generate_key('128')",
        "SIV(KEY[:16])",
        "SIV(KEY).encrypt(data=b'a', associated_data=[b''])",
        "SIV(KEY).encrypt(b'a', b'field')",
        "SIV(KEY).encrypt(b'a', b'')",
        "SIV(KEY).encrypt(b'a', ['field'])",
        "SIV(KEY).encrypt(b'a', [b'f'] * 126)",
        "SIV(KEY).decrypt(b'', None)",
        "SIV(KEY).decrypt(b'short', None)",
        "len(SIV.generate_key(512))",
    ],
)
def test_odd_calls_end_as_in_pyca(call):
    assert outcome(mrae, call) == outcome(pyca, call)


def test_the_documented_differences():
    for call in ["GCM(KEY[:24])", "SIV(bytes(48))", "SIV(KEY).encrypt(b'a', [b''] * 127)"]:
        assert outcome(mrae, call) is ValueError and not isinstance(outcome(pyca, call), type)
    for data in ["array.array('i', [1, 2])", "memoryview(KEY)[::2]"]:
        call = f"GCM(KEY).encrypt(NONCE, {data}, None)"
        assert outcome(mrae, call) == outcome(pyca, call.replace(data, f"{data}.tobytes()")) != outcome(pyca, call)


def test_another_thread_cannot_change_the_input_between_the_two_passes():
    cipher, data, ticks, stop = mrae.AESGCMSIV(KEY), bytearray(4 << 20), [], threading.Event()

    def scribble():
        while not stop.is_set():
            data[-1] ^= 1
            ticks.append(1)

    thread = threading.Thread(target=scribble)
    thread.start()
    try:
        for _ in range(10):
            assert not any(cipher.decrypt(NONCE, cipher.encrypt(NONCE, data, None), None)[:-1][-100:])
    finally:
        stop.set()
        thread.join()
    assert ticks


def test_a_long_call_releases_the_gil():
    cipher, data, started, ran = mrae.AESGCMSIV(KEY), bytes(16 << 20), threading.Event(), []
    thread = threading.Thread(target=lambda: ran.append(started.wait()))
    thread.start()
    interval = sys.getswitchinterval()
    # Now the other thread runs only if we let it.
    sys.setswitchinterval(1000)
    try:
        started.set()
        assert any(cipher.encrypt(NONCE, data, None) and ran for _ in range(200))
    finally:
        sys.setswitchinterval(interval)
        thread.join()
