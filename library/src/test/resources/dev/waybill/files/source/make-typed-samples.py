"""Writes the Avro samples in this folder, and rare kinds of Arrow and Parquet.

Needs fastavro with its codecs, and pyarrow.
"""

import datetime as dt
import struct
import uuid
from decimal import Decimal

import fastavro
import pyarrow as pa
import pyarrow.parquet as pq
import pyarrow.parquet.encryption as pe


def logical(kind, name, **more):
    return {"type": kind, "logicalType": name, **more}


def fixed(name, size, **more):
    return {"type": "fixed", "name": name, "size": size, **more}


def avro(name, fields, rows, **options):
    schema = {
        "type": "record",
        "name": "row",
        "fields": [{"name": key, "type": kind} for key, kind in fields.items()],
    }
    with open(name, "wb") as out:
        fastavro.writer(out, schema, rows, sync_marker=b"0123456789abcdef", **options)


POINT = {"type": "record", "name": "point", "fields": [{"name": "x", "type": ["null", "int"]}]}
EVERY_TYPE = {
    "boolean": ("boolean", True),
    "int": ("int", -(2**31)),
    "long": ("long", 2**63 - 1),
    "float": ("float", 1.5),
    "double": ("double", 0.1),
    "string": ("string", "ü"),
    "bytes": ("bytes", b"a\xff"),
    "fixed": (fixed("two", 2), b"ab"),
    "enum": ({"type": "enum", "name": "colour", "symbols": ["red", "blue"]}, "blue"),
    "decimal": (logical("bytes", "decimal", precision=4, scale=2), Decimal("-1.10")),
    "decimal38": (
        fixed("d", 16, logicalType="decimal", precision=38, scale=1),
        Decimal("-" + "9" * 37 + ".9"),
    ),
    "decimal50": (logical("bytes", "decimal", precision=50, scale=3), Decimal("1" * 47 + ".500")),
    "big_decimal": (logical("bytes", "big-decimal"), b"\x02\x85\x06"),
    "uuid": (logical("string", "uuid"), "00000000-0000-0000-0000-00000000000A"),
    "uuid16": (fixed("u", 16, logicalType="uuid"), uuid.UUID(int=1).bytes),
    "date": (logical("int", "date"), dt.date(1969, 12, 31)),
    "time_ms": (logical("int", "time-millis"), dt.time(1, 2, 3, 4000)),
    "time_us": (logical("long", "time-micros"), dt.time(23, 59, 59, 999999)),
    "at_ms": (logical("long", "timestamp-millis"), -1),
    "at_us": (logical("long", "timestamp-micros"), -1),
    "at_ns": (logical("long", "timestamp-nanos"), -1),
    "local_ms": (logical("long", "local-timestamp-millis"), 1),
    "local_us": (logical("long", "local-timestamp-micros"), 1),
    "local_ns": (logical("long", "local-timestamp-nanos"), 1),
    "duration": (fixed("span", 12, logicalType="duration"), struct.pack("<III", 1, 2, 2**32 - 1)),
    "unknown": (logical("int", "colour-code"), 7),
    "array": ({"type": "array", "items": ["null", "long"]}, [1, None]),
    "map": ({"type": "map", "values": {"type": "array", "items": "string"}}, {"k": ["v"], "": []}),
    "record": (POINT, {"x": None}),
    "whole": (["int", "long"], 2**40),
    "either": (["string", "point"], {"x": 3}),
}
avro(
    "every-type.avro",
    {
        **{k: (kind if type(kind) is list else [kind]) + ["null"] for k, (kind, _) in EVERY_TYPE.items()},
        "nothing": "null",
    },
    [{k: value for k, (_, value) in EVERY_TYPE.items()}, {}],
)
for codec in ["null", "deflate", "snappy", "zstandard", "bzip2", "xz"]:
    rows = [{"n": n, "text": f"row {n}"} for n in range(60)]
    avro(f"{codec}.avro", {"n": "long", "text": "string"}, rows, codec=codec, sync_interval=200)

colours = pa.array(["red", "blue"])
with pa.ipc.new_file(
    "grown-dictionary.arrow",
    pa.schema([("colour", pa.dictionary(pa.int8(), pa.string()))]),
    options=pa.ipc.IpcWriteOptions(emit_dictionary_deltas=True),
) as out:
    for n in range(2):
        column = pa.DictionaryArray.from_arrays(pa.array([n], pa.int8()), colours[: n + 1])
        out.write(pa.table({"colour": column}))


def stream(name, **columns):
    table = pa.table(columns)
    with pa.ipc.new_stream(name, table.schema) as out:
        out.write(table)


narrow = pa.array([Decimal("-9999999.99"), None], pa.decimal32(9, 2))
stream(
    "narrow-decimals.arrows",
    a=narrow,
    b=pa.array([[Decimal("999999999999999.999")], None], pa.list_(pa.decimal64(18, 3))),
    c=pa.DictionaryArray.from_arrays(pa.array([0, None], pa.int8()), narrow[:1]),
)
stream(
    "misfits.arrows",
    d=pa.array([1, 70000, 1, 1], pa.decimal128(9, 0)).view(pa.decimal128(3, 0)),
    t=pa.array([1, 1, 90000, 1], pa.int32()).view(pa.time32("s")),
    m=pa.array([[("k", 1)]] * 3 + [[("k", 1), ("k", 2)]], pa.map_(pa.string(), pa.int8())),
)


class Keys(pe.KmsClient):
    def wrap_key(self, key, name):
        return key.hex()


for name, plain in [("encrypted.parquet", False), ("encrypted-column.parquet", True)]:
    settings = pe.EncryptionConfiguration("footer", column_keys={"k": ["n"]}, plaintext_footer=plain)
    keys = pe.CryptoFactory(lambda _: Keys()).file_encryption_properties(
        pe.KmsConnectionConfig(), settings
    )
    pq.write_table(pa.table({"n": [1]}), name, encryption_properties=keys)

pq.write_table(
    pa.table({"id": [1], "price": pa.array([Decimal("1.5")], pa.decimal128(9, 1))}),
    "split-bytes.parquet",
    use_dictionary=False,
    use_byte_stream_split=True,
)
