import pickle
import random

import duckdb
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.compute as pc
import pytest

import mrae

LAYOUTS = [pa.binary(), pa.large_binary(), pa.binary_view(), pa.string(), pa.large_string(), pa.string_view()]


def cells(column):
    array = pa.chunked_array(column)
    array.validate(full=True)
    return array.to_pylist()


def chunked(values, layout, rng):
    """In chunks of any size, each a slice of a longer array."""
    cuts = sorted([0, 0, len(values), *(rng.randrange(len(values)) for _ in range(5))])
    parts = [values[start:end] for start, end in zip(cuts, cuts[1:], strict=False)]  # noqa: RUF007
    return pa.chunked_array([pa.array(["x", None, "y", *part, "z"], layout)[3:-1] for part in parts])


@pytest.mark.parametrize("layout", LAYOUTS, ids=str)
def test_every_layout_gives_the_single_calls(layout, keyring):
    rng, ring = random.Random(2), mrae.DeterministicKeyring.generate()
    texts = [rng.choice([None, "", "é", "twelve bytes", "é" * rng.randrange(400)]) for _ in range(9000)]
    texts[4000] = "long" * 200_000
    places = [None if text is None and row % 2 else f"row {row}" for row, text in enumerate(texts)]
    column, aad = chunked(texts, layout, rng), chunked(places, rng.choice(LAYOUTS), rng)

    expected = [
        None if text is None else ring.encrypt(text.encode(), associated_data=place.encode())
        for text, place in zip(texts, places, strict=True)
    ]
    encrypted = ring.encrypt_column(column, associated_data=aad)
    assert cells(encrypted) == expected
    assert cells(ring.decrypt_column(encrypted, associated_data=aad, text=True)) == texts
    opened = keyring.open_column(keyring.seal_column(column, associated_data=b"all"), associated_data=b"all")
    assert cells(opened) == [None if text is None else text.encode() for text in texts]


def test_each_library_gives_and_takes_columns(keyring):
    values = ["Ada", None, "Grace Brewster Hopper"]
    for column in [
        pl.Series(values),
        pd.Series(values),
        duckdb.sql("SELECT unnest($values)", params={"values": values}),
        pa.table({"name": values}),
    ]:
        opened = keyring.open_column(keyring.seal_column(column), text=True)
        assert pl.Series(opened).to_list() == pa.array(opened, pa.string()).to_pylist() == values
        assert pd.Series.from_arrow(opened).dropna().tolist() == values[::2]
        assert duckdb.from_arrow(opened.as_table("name")).fetchall() == [(value,) for value in values]
    for nulls in [pa.nulls(3), pl.Series([None] * 3), pd.Series([None] * 3)]:
        assert cells(keyring.seal_column(nulls)) == [None] * 3
    assert cells(keyring.seal_column(pa.chunked_array([], pa.string()))) == []


def test_pandas_takes_a_result_by_position(keyring):
    frame = pd.DataFrame({"name": ["x", "y", "z"]})[1:]
    frame["sealed"] = keyring.seal_column(frame["name"])
    assert frame.assign(name=keyring.open_column(frame["sealed"], text=True))["name"].tolist() == ["y", "z"]


def test_the_addresses_of_objects_are_not_taken_for_data(keyring):
    with pytest.raises(TypeError, match="objects"):
        keyring.seal(np.array([b"text"], dtype=object))
    for ids in [np.array(["a"], dtype=object), np.array([1])]:
        with pytest.raises(TypeError, match="associated data"):
            keyring.seal_column(pa.array(["text"]), associated_data=ids)


def test_a_bad_cell_names_its_row_or_becomes_null(keyring):
    sealed = cells(keyring.seal_column(pa.array([b"text"] * 5000)))
    for bad, error in [
        (sealed[0][:-1] + b"?" * 2, mrae.InvalidTag),
        (b"", mrae.InvalidTag),
        (mrae.Keyring.generate().seal(b""), mrae.KeyUnavailable),
        (keyring.seal(b"\xc3"), ValueError),
    ]:
        # With the next cell, the last of these would be valid text.
        column = pa.chunked_array([sealed[:100], [*sealed[100:], bad, keyring.seal(b"\xa9"), None]])
        with pytest.raises(error, match="row 5000: ") as caught:
            keyring.open_column(column, text=True)
        assert pickle.loads(pickle.dumps(caught.value)).row == 5000
        assert cells(keyring.open_column(column, text=True, errors="null")) == ["text"] * 5000 + [None] * 3


def test_reencrypting_keeps_what_is_current(keyring):
    old = keyring.seal(b"old")
    keyring.make_primary(keyring.add())
    column = pa.array([old, None, keyring.seal(b"new"), b"bad"])
    with pytest.raises(mrae.InvalidTag, match="row 3"):
        keyring.reencrypt_column(column)
    moved, *rest = cells(keyring.reencrypt_column(column, errors="null"))
    assert rest == [None, column[2].as_py(), None]
    assert keyring.open(moved) == b"old" and keyring.reencrypt(moved) is None


def test_wrong_arguments_name_their_cause(keyring):
    two = pa.array(["a", "b"])
    for column, options, error, words in [
        (["a"], {}, TypeError, "Arrow column"),
        (pa.array([1]), {}, TypeError, "Int64"),
        (pa.table({"a": two, "b": two}), {}, TypeError, "one column"),
        (two, {"associated_data": two[1:]}, ValueError, "has 2 items"),
        (two, {"associated_data": pa.array(["a", None])}, ValueError, "row 1"),
        (two, {"associated_data": "text"}, TypeError, "bytes-like"),
        (two, {"errors": "ignore"}, ValueError, "errors must be"),
    ]:
        with pytest.raises(error, match=words):
            keyring.open_column(column, **options)


@pytest.mark.parametrize("middle", [-1, 9, 2**31 - 1])
def test_offsets_that_were_overwritten_are_refused(middle, keyring):
    offsets = bytearray(pa.array([0, 2, 4], pa.int32()).buffers()[1])
    column = pa.Array.from_buffers(pa.binary(), 2, [None, pa.py_buffer(offsets), pa.py_buffer(b"abcd")])
    offsets[4:8] = middle.to_bytes(4, "little", signed=True)
    with pytest.raises(ValueError, match="outside its buffers"):
        keyring.seal_column(column)


def test_output_past_2_gib(keyring):
    chunk = pa.array([bytes([row]) * (1 << 20) for row in range(21)])
    sealed = keyring.seal_column(pa.chunked_array([chunk] * 100))
    assert pc.sum(pc.binary_length(pa.array(sealed))).as_py() == 2100 * ((1 << 20) + 33) > 1 << 31
    assert cells(keyring.open_column(pa.array(sealed)[-21:])) == chunk.to_pylist()
