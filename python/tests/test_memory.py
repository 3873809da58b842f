"""Short memory, and what is left in freed memory."""

import pytest


@pytest.mark.parametrize(
    "call",
    [
        "keyring.seal(large)",
        "keyring.open(sealed)",
        "keyring.reencrypt(sealed)",
        "keyring.seal(b'', associated_data=(large, 1))",
        "searchable.encrypt_under_each_key(large)",
        "keyring.seal_column(one_cell)",
        "keyring.seal_column(many_cells)",
        "keyring.open_column(sealed_cell)",
        "mrae.open(io.BytesIO(file), keyring=keyring).read()",
    ],
)
def test_short_memory_is_a_memory_error(call, run_program):
    result = run_program(f"""
        import resource, pyarrow as pa
        large, searchable = bytes(64 << 20), mrae.DeterministicKeyring.generate()
        sealed, sink = keyring.seal(large), io.BytesIO()
        keyring.make_primary(keyring.add())
        with mrae.open(sink, "wb", keyring=keyring) as writer:
            writer.write(large)
        file, one_cell, sealed_cell = sink.getvalue(), pa.array([large]), pa.array([sealed])
        many_cells = pa.chunked_array([pa.array([bytes(64)] * 10_000)] * 100)
        keyring.seal_column(many_cells[:1])
        failures = 0
        for spare in [4, 32, 96, 160]:
            used = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize()
            resource.setrlimit(resource.RLIMIT_AS, (used + (spare << 20), resource.RLIM_INFINITY))
            try:
                {call}
            except MemoryError:
                failures += 1
        assert failures and keyring.open(keyring.seal(b"text")) == b"text"
    """)
    assert result.returncode == 0, result.stderr


def test_no_plaintext_is_left_in_the_heap(run_program):
    """The plaintext comes from Arrow's own allocator and goes back there, so any copy in the C heap is ours."""
    result = run_program("""
        import pyarrow as pa, pyarrow.compute as pc
        def copies():
            lines = [line.split() for line in open("/proc/self/maps") if "[heap]" in line]
            start, end = (int(lines[at][0].split("-")[at], 16) for at in (0, -1))
            with open("/proc/self/mem", "rb", buffering=0) as memory:
                memory.seek(start)
                return memory.read(end - start).count(b"needle" * 3)
        column = pc.binary_repeat(pa.array(["needle"] * 300), 20)
        sealed = keyring.seal_column(column)
        keyring.make_primary(keyring.add())
        keyring.reencrypt_column(sealed)
        keyring.open_column(sealed, text=True)
        assert copies() == 0
        kept = keyring.open_column(sealed)
        assert copies() > 0
    """)
    assert result.returncode == 0, result.stderr
