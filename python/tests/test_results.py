"""A result is a column wherever another library takes one."""

import copy
import pickle

import dask.dataframe as dd
import duckdb
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

import mrae

VALUES = [b"a\0", None, b"\xff"]
ORIGINS = {"pyarrow": pa.array, "pandas": pd.Series, "polars": pl.Series}


@pytest.fixture(params=ORIGINS)
def result(request, keyring):
    return keyring.open_column(keyring.seal_column(ORIGINS[request.param](VALUES)))


def with_nones(cells):
    return [None if pd.isna(cell) else cell for cell in cells]


@pytest.mark.parametrize(
    "statement",
    [
        "frame['x'] = result",
        "frame.loc[:, 'x'] = result",
        "frame.loc[frame['id'] > 0, 'x'] = result",
        "frame.iloc[:, 1] = result",
        "del frame['x']; frame['y'] = ''; frame.loc[:, 'x'] = result",
        "del frame['x']; frame.insert(0, 'x', result)",
        "frame = frame.assign(x=result)",
        "frame = pd.DataFrame({'x': result})",
        "frame = pd.Series(result, name='x').to_frame()",
    ],
)
@pytest.mark.parametrize("dtype", [object, pd.ArrowDtype(pa.large_binary())], ids=str)
def test_pandas_takes_it_by_position(statement, dtype, result):
    frame = pd.DataFrame({"id": [1, 2, 3], "x": pd.array([b"old"] * 3, dtype)}, index=[9, 4, 4])
    exec(statement, names := {"frame": frame, "result": result, "pd": pd})
    assert with_nones(names["frame"]["x"]) == VALUES


def test_numpy_takes_it_without_loss(result):
    assert np.shape(result) == (3,) and with_nones(np.asarray(result)) == VALUES
    assert with_nones(np.where([True] * 3, result, None)) == VALUES


def test_polars_and_pyarrow_take_it(result):
    assert pl.Series(result).to_list() == pl.DataFrame({"x": result})["x"].to_list() == VALUES
    assert pa.array(result).to_pylist() == pa.table({"x": result})["x"].to_pylist() == VALUES


def test_polars_takes_its_own_in_expressions(keyring):
    frame = pl.DataFrame({"x": VALUES})
    frame = frame.with_columns(keyring.seal_column(frame["x"]))
    frame = frame.with_columns(y=keyring.open_column(frame["x"]))
    lazy = frame.lazy().select(pl.col("x").map_batches(keyring.open_column, pl.Binary))
    assert frame["y"].to_list() == lazy.collect()["x"].to_list() == VALUES


def test_it_is_a_sequence_that_can_be_pickled(result):
    assert (list(result), result[-1], list(result[::-2])) == (VALUES, VALUES[-1], VALUES[::-2])
    assert list(pickle.loads(pickle.dumps(result))) == list(copy.deepcopy(result)) == VALUES


def test_a_column_keeps_its_kind_through_pickle(keyring):
    text = keyring.open_column(keyring.seal_column(pa.array(["é", None])), text=True)
    table = pa.table(pickle.loads(pickle.dumps(text.as_table("name"))))
    assert table.to_pydict() == {"name": ["é", None]}
    with pytest.raises(IndexError):
        text[2]


def test_dask_writes_it_to_parquet(keyring, tmp_path):
    (key_file := tmp_path / "team.json").write_text(keyring.to_cleartext_json())

    def seal(frame):
        keyring, frame = mrae.Keyring.from_cleartext_json(key_file.read_text()), frame.copy()
        frame["name"] = keyring.seal_column(frame["name"])
        return frame

    names = ["Ada", "Grace", None, None]
    frame = pd.DataFrame({"name": names})
    for folder, sealed in [
        ("after", dd.from_pandas(frame, npartitions=2).map_partitions(seal)),
        ("before", dd.from_pandas(seal(frame), npartitions=2)),
    ]:
        sealed.to_parquet(tmp_path / folder, compute_kwargs={"scheduler": "processes", "num_workers": 1})
        stored = dd.read_parquet(tmp_path / folder).compute()
        assert list(keyring.open_column(stored["name"], text=True)) == names


@pytest.mark.parametrize("meta", [{}, {"meta": ("x", pd.ArrowDtype(pa.large_string()))}], ids=["inferred", "given"])
@pytest.mark.parametrize("partitions", [1, 2])
def test_dask_takes_it_for_a_series(keyring, meta, partitions):
    keyset = keyring.to_cleartext_json()

    def there_and_back(column):
        keyring = mrae.Keyring.from_cleartext_json(keyset)
        return keyring.open_column(keyring.seal_column(column), text=True)

    cells = {2: "a", 3: None, 5: "b", 7: "c", 11: "a"}
    frame = dd.from_pandas(pd.DataFrame({"x": cells}), npartitions=partitions)
    result = frame["x"].map_partitions(there_and_back, **meta)
    for series in [result, frame.assign(y=result)["y"], result.to_frame("y")["y"]]:
        computed = series.compute()
        assert dict(zip(computed.index, with_nones(computed), strict=True)) == cells
    assert (result.dropna() == "a").compute().to_dict() == {2: True, 5: False, 7: False, 11: True}
    labels = frame.index.astype(str).map_partitions(there_and_back).compute()
    assert isinstance(labels, pd.Index) and list(labels) == list(map(str, cells))


def test_a_pickled_result_holds_nothing_of_its_origin(keyring):
    column = pd.Series(["a secret"], index=["a secret"])
    for result in map(keyring.seal_column, [column, column.index]):
        assert b"a secret" not in pickle.dumps([result, pd.Series(result, copy=False), pd.Index(result)])


def test_text_from_pandas_compares_and_groups_by_row(keyring):
    frame = pd.DataFrame({"x": ["a", "b", "a"]})
    text = keyring.open_column(keyring.seal_column(frame["x"]), text=True)
    assert list(frame.assign(m=text == "a")["m"]) == [True, False, True]
    assert frame.groupby(text).size().to_dict() == {"a": 2, "b": 1}
    frame.loc[:, "x"] = text[::-1]
    assert list(frame["x"]) == ["a", "b", "a"]


def test_a_polars_table_of_one_column_is_replaced_by_its_result(keyring):
    frame = pl.DataFrame({"x": ["secret"]})
    assert frame.with_columns(keyring.seal_column(frame.select("x"))).schema == {"x": pl.Binary}


def test_an_opaque_id_is_refused(keyring):
    connection = duckdb.connect(config={"arrow_lossless_conversion": True})
    with pytest.raises(TypeError, match="cast it to text"):
        keyring.seal_column(pa.array(["a"]), associated_data=pa.table(connection.sql("SELECT 5::hugeint")))


@pytest.mark.parametrize("lossless", [False, True])
@pytest.mark.parametrize(
    "kind, ids", [("UHUGEINT", [2**128 - 1, 2**127, 0]), ("HUGEINT", [-(2**127), -1]), ("BIGNUM", [-5, 2**127])]
)
def test_duckdbs_wide_integers_bind_as_their_value(keyring, lossless, kind, ids):
    connection = duckdb.connect(config={"arrow_lossless_conversion": lossless})
    column = connection.sql(f"SELECT unnest({list(map(str, ids))})::{kind}")
    sealed = keyring.seal_column(pa.array(["a"] * len(ids)), associated_data=column)
    for cell, number in zip(sealed, ids, strict=True):
        assert keyring.open(cell, associated_data=number) == b"a"
