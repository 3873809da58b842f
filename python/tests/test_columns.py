import base64
import io
import pickle
import random
import uuid

import duckdb
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv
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
    for ids in [np.array(["a"], dtype=object), np.array([1]), np.array([1], dtype=np.uint8)]:
        with pytest.raises(TypeError, match="associated data"):
            keyring.seal_column(pa.array(["text"]), associated_data=ids)


def test_a_bad_cell_names_its_row_or_becomes_null(keyring):
    sealed = cells(keyring.seal_column(pa.array([b"text"] * 5000)))
    for bad, error in [
        (sealed[0][:-1] + b"?" * 2, mrae.InvalidTag),
        (b"", mrae.InvalidTag),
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
    with pytest.raises(ValueError, match="never turns a cell into null"):
        keyring.reencrypt_column(column, errors="null")
    moved, *rest = cells(keyring.reencrypt_column(column, errors="keep"))
    assert rest == column[1:].to_pylist()
    assert keyring.open(moved) == b"old" and keyring.reencrypt(moved) is None


def test_wrong_arguments_name_their_cause(keyring):
    two = pa.array([b"a", b"b"])
    for column, options, error, words in [
        (["a"], {}, TypeError, "Arrow column"),
        (pa.array([1]), {}, TypeError, "Int64"),
        (pa.table({"a": two, "b": two}), {}, TypeError, "one column"),
        (two, {"associated_data": two[1:]}, ValueError, "has 2 items"),
        (two, {"associated_data": pa.array(["a", None])}, ValueError, "row 1"),
        (two, {"associated_data": ("a", pa.array([1, None]))}, ValueError, "row 1"),
        (two, {"associated_data": ("a", two[1:])}, ValueError, "has 2 items"),
        (two, {"associated_data": pa.array([1.0, 2.0])}, TypeError, "Float64"),
        (two, {"associated_data": [1, 2]}, TypeError, "not list"),
        (two, {"associated_data": True}, TypeError, "not bool"),
        (two, {"associated_data": np.float64(7)}, TypeError, "not float64"),
        (pl.Series([uuid.uuid4()]), {}, TypeError, "objects"),
        (pa.array([str(keyring.seal(b""))]), {"errors": "null"}, TypeError, "base64=True"),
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
    views = pa.array(sealed, pa.binary_view())
    views.validate(full=True)
    assert cells(keyring.open_column(views[2040:2061])) == (chunk.to_pylist() * 2)[2040 % 21 :][:21]
    with pytest.raises(Exception, match=r"(?i)too large|overflow"):
        pa.array(sealed, pa.binary())


@pytest.mark.parametrize("has_imported_key", [False, True])
def test_a_missing_key_is_no_bad_cell(has_imported_key, keyring):
    if has_imported_key:
        keyring.import_key(bytes(32))
    column = pa.array([keyring.seal(b"ours"), mrae.Keyring.generate().seal(b"newer")])
    with pytest.raises(mrae.KeyUnavailable, match="row 1"):
        keyring.open_column(column, errors="null")
    with pytest.raises(mrae.InvalidTag, match="row 1"):
        keyring.reencrypt_column(column)
    assert cells(keyring.reencrypt_column(column, errors="keep")) == column.to_pylist()


def test_coded_and_fixed_columns_give_their_values(keyring):
    texts, ids = ["b", None, "a", "b"], [uuid.uuid4(), None, uuid.uuid4()]
    values, id_bytes = [b"b", None, b"a", b"b"], [each and each.bytes for each in ids]
    with_null_value = pa.DictionaryArray.from_arrays(pa.array([2, 1, 0, 2], pa.int8()), pa.array(["a", None, "b"]))
    with_other_values = pa.array(["z"], with_null_value.type)
    for column, expected in [
        (pd.Series(texts, dtype="category"), values),
        (pl.Series(texts, dtype=pl.Categorical), values),
        (pl.Series(texts, dtype=pl.Enum(["a", "b"])), values),
        (duckdb.sql("SELECT unnest($texts)::ENUM('a', 'b')", params={"texts": texts}), values),
        (pa.chunked_array([with_null_value[1:], with_other_values]), [*values[1:], b"z"]),
        (pa.array([b"x", *values], pa.binary(1))[1:], values),
        (pa.array(id_bytes, pa.uuid()), id_bytes),
        (pd.Series(ids), id_bytes),
        (pd.read_csv(io.StringIO("id,note\n1,\n2,\n"))["note"], [None, None]),
        (pd.Series([None, None], dtype="category"), [None, None]),
    ]:
        assert cells(keyring.open_column(keyring.seal_column(column))) == expected


def test_an_index_outside_its_dictionary_is_refused(keyring):
    for index in [-1, 1]:
        column = pa.DictionaryArray.from_arrays(pa.array([index]), pa.array(["a"]), safe=False)
        with pytest.raises(ValueError, match="outside its buffers"):
            keyring.seal_column(column)


def fields(*all_fields):
    return b"".join(len(field).to_bytes(8, "big") + field for field in all_fields)


def test_ids_bind_as_their_decimal_text_and_tuples_as_joined_fields():
    ring, two = mrae.DeterministicKeyring.generate(), pa.array(["x", "x"])
    widths = [f"{sign}int{bits}" for sign in ["", "u"] for bits in [8, 16, 32, 64]]
    one_id = uuid.uuid4()
    for given, expected in [
        *((pa.array([9, 0, 127], width)[1:], [b"0", b"127"]) for width in widths),
        (pa.array([-(2**63), -1]), [b"-9223372036854775808", b"-1"]),
        (pa.array([2**64 - 1, 1], pa.uint64()), [b"18446744073709551615", b"1"]),
        (duckdb.sql("SELECT unnest([1, 2])::HUGEINT << 100"), [b"%d" % 2**100, b"%d" % 2**101]),
        (pl.Series([2**100, 1], dtype=pl.Int128), [b"%d" % 2**100, b"1"]),
        (pd.RangeIndex(7, 9), [b"7", b"8"]),
        (pd.Series([7, 8], dtype="category"), [b"7", b"8"]),
        (("é", pa.array([7, 8]), b"\0"), [fields("é".encode(), row, b"\0") for row in [b"7", b"8"]]),
    ]:
        assert cells(ring.encrypt_column(two, associated_data=given)) == [
            ring.encrypt(b"x", associated_data=each) for each in expected
        ]
    for given, expected in [
        ("é", "é".encode()),
        (-7, b"-7"),
        (np.int64(7), b"7"),
        (one_id, one_id.bytes),
        (("users.name", 7), fields(b"users.name", b"7")),
        (("a",), fields(b"a")),
    ]:
        ciphertext = ring.encrypt(b"x", associated_data=expected)
        assert ring.encrypt(b"x", associated_data=given) == ciphertext
        assert cells(ring.encrypt_column(two, associated_data=given)) == [ciphertext] * 2


def test_base64_survives_csv_and_json(keyring):
    names = ["Ada", None, "", "Grace"]
    frame = pd.DataFrame({"id": range(4), "name": names})
    frame["name"] = keyring.seal_column(frame["name"], associated_data=frame["id"], base64=True)
    assert keyring.open(base64.b64decode(frame["name"][0], validate=True), associated_data=0) == b"Ada"
    keyring.make_primary(keyring.add())
    csv = frame.to_csv(index=False).encode()
    for table in [
        pd.read_csv(io.BytesIO(csv)),
        pl.read_csv(csv),
        pyarrow.csv.read_csv(io.BytesIO(csv)),
        pd.read_json(io.StringIO(frame.to_json())),
    ]:
        options = {"associated_data": table["id"], "base64": True}
        moved = keyring.reencrypt_column(table["name"], **options)
        assert cells(moved)[0] != frame["name"][0]
        assert cells(keyring.open_column(moved, text=True, **options)) == names
    with pytest.raises(mrae.InvalidTag, match="row 0: the cell is not base64"):
        keyring.open_column(pa.array([str(keyring.seal(b""))]), base64=True)
    assert cells(keyring.reencrypt_column(pa.array(["?", ""]), base64=True, errors="keep")) == ["?", ""]
