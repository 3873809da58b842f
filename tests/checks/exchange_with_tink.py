"""Exchanges fresh keysets and ciphertexts with the program of tink.rs, whose path is the argument."""

import os
import secrets
import subprocess
import sys
import tempfile
from pathlib import Path

import tink
from tink import aead, daead, hybrid
from tink import json_proto_keyset_format as as_json
from tink import proto_keyset_format as as_binary
from tink.proto import hpke_pb2, tink_pb2
from tink.secret_key_access import TOKEN

aead.register()
daead.register()
hybrid.register()
PREFIXES = [tink_pb2.TINK, tink_pb2.LEGACY, tink_pb2.RAW, tink_pb2.CRUNCHY]


def to_proto(handle):
    return tink_pb2.Keyset.FromString(as_binary.serialize(handle, TOKEN))


def to_handle(keys, primary):
    return as_binary.parse(tink_pb2.Keyset(primary_key_id=primary.key_id, key=keys).SerializeToString(), TOKEN)


class Exchange:
    def __init__(self, name, templates, encrypt, decrypt):
        self.name, self.encrypt, self.decrypt = name, encrypt, decrypt
        self.message = secrets.token_bytes(secrets.randbelow(300))
        self.keys = []
        for template in templates:
            for prefix in PREFIXES:
                for top_bit in (0, 1 << 31):
                    key = to_proto(tink.new_keyset_handle(template)).key[0]
                    key.key_id, key.output_prefix_type = top_bit | secrets.randbits(31), prefix
                    self.keys.append(key)

    def file(self, suffix):
        return Path(f"{self.name}.{suffix}")

    def send(self, master):
        handle = to_handle(self.keys, primary=self.keys[1])
        self.file("message").write_bytes(self.message)
        self.file("json").write_text(as_json.serialize(handle, TOKEN))
        self.file("bin").write_bytes(as_binary.serialize(handle, TOKEN))
        self.file("encrypted.json").write_text(as_json.serialize_encrypted(handle, master, b"keyset"))
        self.file("encrypted.bin").write_bytes(as_binary.serialize_encrypted(handle, master, b"keyset"))
        for key in self.keys:
            self.file(key.key_id).write_bytes(self.encrypt(to_handle(self.keys, key))(self.message, b"from Tink"))

    def receive(self, master):
        handles = [
            as_json.parse(self.file("ours.json").read_text(), TOKEN),
            as_binary.parse(self.file("ours.bin").read_bytes(), TOKEN),
            as_json.parse_encrypted(self.file("ours.encrypted.json").read_text(), master, b"keyset"),
            as_binary.parse_encrypted(self.file("ours.encrypted.bin").read_bytes(), master, b"keyset"),
        ]
        keyset = to_proto(handles[0])
        assert all(to_proto(handle) == keyset for handle in handles)
        assert list(keyset.key[:-6]) == self.keys, "a key was lost or changed"
        opened = refused = 0
        for key in keyset.key:
            if not key.key_data.type_url.endswith("SivKey"):
                continue
            try:
                ciphertext = self.file(f"ours.{key.key_id}").read_bytes()
                assert self.decrypt(handles[0])(ciphertext, b"from mrae") == self.message
                opened += 1
            except tink.TinkError:
                assert key.status == tink_pb2.DISABLED
                refused += 1
        assert refused == 1
        print(f"{self.name}: we opened values under {len(self.keys)} keys, and Tink under {opened}")


class PublicKeyExchange:
    def __init__(self):
        params = hpke_pb2.HpkeParams(kem=hpke_pb2.X_WING, kdf=hpke_pb2.HKDF_SHA256, aead=hpke_pb2.AES_256_GCM)
        template = tink_pb2.KeyTemplate(
            type_url="type.googleapis.com/google.crypto.tink.HpkePrivateKey",
            value=hpke_pb2.HpkeKeyFormat(params=params).SerializeToString(),
            output_prefix_type=tink_pb2.TINK,
        )
        self.private = tink.new_keyset_handle(template)

    def send(self):
        public = self.private.public_keyset_handle()
        Path("private.json").write_text(as_json.serialize(self.private, TOKEN))
        Path("public.json").write_text(as_json.serialize_without_secret(public))
        body = public.primitive(hybrid.HybridEncrypt).encrypt(b"\7" * 32, b"MRAK\1\4from Tink")
        slot = b"\4" + len(body).to_bytes(2, "big") + body
        Path("slots").write_bytes(b"MRAK\1\1" + len(slot).to_bytes(2, "big") + slot)

    def receive(self):
        body = Path("for-tink.mrae").read_bytes()[11:][:1173]
        assert len(self.private.primitive(hybrid.HybridDecrypt).decrypt(body, b"MRAK\1\4from mrae")) == 32
        private = as_json.parse(Path("private.ours.json").read_text(), TOKEN)
        public = as_json.parse_without_secret(Path("public.ours.json").read_text())
        assert to_proto(private.public_keyset_handle()) == to_proto(public)
        sealed = public.primitive(hybrid.HybridEncrypt).encrypt(b"text", b"")
        assert private.primitive(hybrid.HybridDecrypt).decrypt(sealed, b"") == b"text"
        print("public keys: each side used the other's keys, and opened the other's slot")


templates = aead.aead_key_templates
exchanges = [
    Exchange(
        "randomised",
        [
            templates.AES256_GCM_SIV,
            templates.AES128_GCM_SIV,
            templates.AES256_GCM,
            templates.AES128_GCM,
            templates.XCHACHA20_POLY1305,
        ],
        lambda handle: handle.primitive(aead.Aead).encrypt,
        lambda handle: handle.primitive(aead.Aead).decrypt,
    ),
    Exchange(
        "deterministic",
        [daead.deterministic_aead_key_templates.AES256_SIV],
        lambda handle: handle.primitive(daead.DeterministicAead).encrypt_deterministically,
        lambda handle: handle.primitive(daead.DeterministicAead).decrypt_deterministically,
    ),
]
with tempfile.TemporaryDirectory() as folder:
    os.chdir(folder)
    master_handle = tink.new_keyset_handle(templates.AES256_GCM_SIV)
    Path("master.json").write_text(as_json.serialize(master_handle, TOKEN))
    for exchange in exchanges:
        exchange.send(master_handle.primitive(aead.Aead))
    envelopes = {
        f"envelope-{bits}": aead.KmsEnvelopeAead(template, master_handle.primitive(aead.Aead))
        for bits, template in [(128, templates.AES128_GCM_SIV), (256, templates.AES256_GCM_SIV)]
    }
    many = to_handle(exchanges[0].keys, primary=exchanges[0].keys[0])
    for name, envelope in envelopes.items():
        Path(name).write_text(as_json.serialize_encrypted(many, envelope, b"from Tink"))
    public_keys = PublicKeyExchange()
    public_keys.send()
    subprocess.run([sys.argv[1], folder], check=True)
    public_keys.receive()
    for exchange in exchanges:
        exchange.receive(master_handle.primitive(aead.Aead))
    for name, envelope in envelopes.items():
        ours = as_json.parse_encrypted(Path(f"{name}.ours").read_text(), envelope, b"from mrae")
        assert to_proto(ours) == to_proto(many)
        print(f"{name}: each side opened the other's")
