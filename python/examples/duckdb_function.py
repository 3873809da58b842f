"""Functions that seal and open in DuckDB's SQL, a vector of rows at a time."""

import duckdb
import duckdb.func
import pyarrow as pa

import mrae


def register(database: duckdb.DuckDBPyConnection, keyring: mrae.Keyring) -> None:
    """Adds `seal(text, place, id)` and `unseal(blob, place, id)`. NULL stays NULL."""

    def seal(values: pa.ChunkedArray, places: pa.ChunkedArray, ids: pa.ChunkedArray) -> pa.Array:
        return pa.array(keyring.seal_column(values, associated_data=(places, ids)))

    def unseal(values: pa.ChunkedArray, places: pa.ChunkedArray, ids: pa.ChunkedArray) -> pa.Array:
        return pa.array(keyring.open_column(values, associated_data=(places, ids), text=True))

    for function, takes, gives in [(seal, "VARCHAR", "BLOB"), (unseal, "BLOB", "VARCHAR")]:
        database.create_function(
            function.__name__,
            function,
            [duckdb.sqltype(name) for name in [takes, "VARCHAR", "BIGINT"]],
            duckdb.sqltype(gives),
            type=duckdb.func.ARROW,
            # By default DuckDB gives NULL if any argument is NULL, so a row without an id would lose its value.
            null_handling=duckdb.func.SPECIAL,
            # Each call draws its own nonce, so DuckDB must not reuse a result.
            side_effects=function is seal,
        )


if __name__ == "__main__":
    keyring, database = mrae.Keyring.generate(), duckdb.connect()
    register(database, keyring)
    database.sql("""
        CREATE TABLE users AS
        SELECT id, seal(name, 'users.name', id) AS name FROM (VALUES (1, 'Ada'), (2, NULL), (3, '')) AS plain(id, name)
    """)
    opened = database.sql("SELECT unseal(name, 'users.name', id) FROM users ORDER BY id").fetchall()
    assert opened == [("Ada",), (None,), ("",)]
    [(cell,)] = database.sql("SELECT name FROM users WHERE id = 1").fetchall()
    assert keyring.open(cell, associated_data=("users.name", 1)) == b"Ada"
    try:
        database.sql("SELECT seal('Ada', 'users.name', NULL)").fetchall()
    except duckdb.Error as error:
        assert "associated data is absent" in str(error)
    else:
        raise AssertionError("a value without its id was lost")
