"""Writes the samples in this folder, which DuckDB cannot. Needs openpyxl, pyarrow and polars."""

import base64
import datetime as dt
import uuid
from decimal import Decimal

import openpyxl
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq


def parquet(name, table, **options):
    pq.write_table(pa.table(table), name, store_schema=False, **options)


def int96(name, table):
    parquet(name, table, use_deprecated_int96_timestamps=True)


def ipc(name, tables, writer=pa.ipc.new_stream, **options):
    tables = [pa.table(table) for table in tables]
    with writer(name, tables[0].schema, options=pa.ipc.IpcWriteOptions(**options)) as out:
        for table in tables:
            out.write(table)


def column(value, kind):
    return pa.array([value, None], kind)


wide = Decimal("12345678901234567890123456789012345678901234567.891")
fine = 1700000000123456789
nanos = pa.timestamp("ns")
micros = pa.timestamp("us")

parquet("wide-decimal.parquet", {"id": [1, 2], "wide": column(wide, pa.decimal256(50, 3))})
parquet("only-null.parquet", {"a": pa.nulls(1), "l": pa.array([[]], pa.list_(pa.null()))})
parquet("wide-dictionary.parquet", {"s": ["x" * 100_000] * 3000}, compression="zstd")
parquet("twins.parquet", pa.Table.from_arrays(
    [pa.array([i]) for i in range(6)], ["a", "A", "", "file_row_number", "file_index", "c0"]))
int96("int96.parquet", {
    "fine": pa.array([fine, -1], nanos),
    "far": column(dt.datetime(9999, 12, 31, 1, 2, 3, 4), micros),
    "nested": column({"at": [fine], "by": [("k", fine)]},
                     pa.struct([("at", pa.list_(nanos)), ("by", pa.map_(pa.string(), nanos))])),
})
int96("int96-fine.parquet", {"at": pa.array([fine], nanos)})
int96("int96-far.parquet", {"at": pa.array([dt.datetime(9999, 12, 31)], micros)})

every = {
    "bool": column(True, pa.bool_()),
    "u64": column(2**64 - 1, pa.uint64()),
    "i8": column(-128, pa.int8()),
    "half": column(1.5, pa.float32()).cast(pa.float16()),
    "decimal": column(Decimal("-1.10"), pa.decimal128(9, 2)),
    "decimal256": column(Decimal("-1.10"), pa.decimal256(20, 2)),
    "hundreds": column(Decimal("1200"), pa.decimal128(4, -2)),
    "wide": column(wide, pa.decimal256(50, 3)),
    "large": column("ü", pa.large_string()),
    "view": column("longer than twelve bytes", pa.string_view()),
    "fixed": column(b"ab", pa.binary(2)),
    "uuid": column(uuid.UUID(int=1).bytes, pa.uuid()),
    "json": column('{"a": 1.10}', pa.json_()),
    "date64": column(dt.date(1969, 12, 31), pa.date64()),
    "time32": column(dt.time(1, 2, 3), pa.time32("s")),
    "time_ns": column(123456789, pa.time64("ns")),
    "seconds": column(-1, pa.timestamp("s")),
    "zoned": column(fine, pa.timestamp("ns", "Asia/Tokyo")),
    "duration": column(90_000_001_000, pa.duration("ns")),
    "interval": column((1, 2, 3000), pa.month_day_nano_interval()),
    "dictionary": column("red", pa.string()).dictionary_encode(),
    "runs": pa.RunEndEncodedArray.from_arrays([1, 2], ["run", None]),
    "large_list": column([1, None], pa.large_list(pa.int32())),
    "list_view": column([7, 8], pa.list_view(pa.int32())),
    "fixed_list": column([1, 2], pa.list_(pa.int16(), 2)),
    "struct": column({"a": ["x"], "b": None}, pa.struct([("a", pa.list_(pa.string())), ("b", pa.int8())])),
    "map": column([("k", 1)], pa.map_(pa.string(), pa.int64())),
    "nothing": pa.nulls(2),
}
ipc("every-type.arrows", [every])
ipc("every-type-lz4.feather", [every], pa.ipc.new_file, compression="lz4")
ipc("every-type-zstd.arrows", [every], compression="zstd")
ipc("new-dictionary.arrows", [{"a": pa.array([value]).dictionary_encode()} for value in ("red", "blue")])
ipc("integers.arrows", [{"a": [1, 2]}, {"a": [3]}])
ipc("decimals.arrows", [{"b": ["x"], "A": [Decimal("1.5")]}])
ipc("fine-duration.arrows", [{"s": ["a", "b", "c"], "d": pa.array([1000, 1, 2000], pa.duration("ns"))}])
ipc("one-large-batch.arrows", [{"s": ["x" * 10_000] * 2000}], compression="zstd")
ipc("long-lz4.arrows", [{"n": [i % 100 for i in range(100_000)]}], compression="lz4")

frame = pl.DataFrame({
    "text": ["longer than twelve bytes", None],
    "kind": pl.Series(["red", None], dtype=pl.Categorical),
    "list": [["a", "b"], None],
})
frame.write_ipc("polars.arrow")
frame.write_ipc_stream("polars.arrows", compression="lz4")

workbook = openpyxl.Workbook()
for row in (["id", "bin"], [1, None], [2, "K7"]):
    workbook.active.append(row)
workbook.save("bins.xlsx")


def described(name, table, **options):
    """With ARROW:schema in the footer, as pandas writes it."""
    pq.write_table(pa.table(table), name, **options)


def struct(**members):
    return pa.StructArray.from_arrays([pa.array([value]) for value in members.values()], list(members))


def unchecked(values, kind):
    return pa.array(values, pa.binary()).view(pa.string()).cast(kind, safe=False)


counted = {"id": [1, 2, 3, 4], "text": ["one", "two", "three", "four"]}
for version in "12":
    parquet(f"checksums-v{version}.parquet", counted, write_page_checksum=True, row_group_size=2,
            compression="none", data_page_version=f"{version}.0", use_dictionary=version == "1",
            write_statistics=False)

for name, pair in {"lower": struct(x="lower", X="UPPER"), "upper": struct(X="UPPER", x="lower"),
                   "lone": struct(X="UPPER")}.items():
    twins = {"s": pair, "l": pa.ListArray.from_arrays([0, 1], pair),
             "m": pa.MapArray.from_arrays([0, 1], ["k"], pa.StructArray.from_arrays([pair], ["in"]))}
    twins.update({field.name: pair.field(i) for i, field in enumerate(pair.type)})
    parquet(f"case-{name}.parquet", twins)
    ipc(f"case-{name}.arrows", [twins])

seconds = pa.duration("s")
described("durations.parquet", {
    "s": column(90, seconds),
    "ms": column(-1500, pa.duration("ms")),
    "us": column(1, pa.duration("us")),
    "ns": column(2000, pa.duration("ns")),
    "ages": column(400 * 365 * 86400 + 1, seconds),
    "nested": column({"n": 7, "l": [60], "m": [(1, 2)]}, pa.struct(
        [("n", pa.int64()), ("l", pa.large_list(seconds)), ("m", pa.map_(seconds, pa.duration("ms")))])),
    "flag": column(2, pa.int8()).cast(pa.bool8()),
})
described("seconds.parquet", {"d": pa.array([90], seconds)})
described("milliseconds.parquet", {"d": pa.array([90], pa.duration("ms"))})
described("fine-duration.parquet", {"d": pa.array([1000, 1001], pa.duration("ns"))})
described("int96-zoned.parquet", {
    "coarse": pa.array([90], pa.timestamp("s", "Asia/Tokyo")),
    "fine": pa.array([1], pa.timestamp("ns", "Asia/Tokyo")),
}, use_deprecated_int96_timestamps=True)

# As Rust's writer stores the first three, and pyarrow once stored the others.
stated = pa.schema({"at": pa.timestamp("s", "UTC"), "day": pa.date64(), "time": pa.time32("s"),
                    "json": pa.json_(), "uuid": pa.uuid()})
stored = pa.table({"at": [90], "day": [86400000], "time": pa.array([90], pa.int32()),
                   "json": ["[1]"], "uuid": pa.array([bytes(range(16))], pa.binary(16))})
with pq.ParquetWriter("unannotated.parquet", stored.schema, store_schema=False) as out:
    out.write(stored)
    out.add_key_value_metadata({"ARROW:schema": base64.b64encode(stated.serialize())})

periods = pa.table([[648]], pa.schema(
    [pa.field("month", pa.int64(), metadata={"ARROW:extension:name": "pandas.period"})]))
described("periods.parquet", periods)
ipc("periods.arrows", [periods])

texts = unchecked([b"a", b"caf\xc3", b"b", b"b", b"b", "é".encode()], pa.string())
bad_text = {
    "id": [1, 2, 3, 4, 5, 6],
    "text": texts,
    "list": pa.ListArray.from_arrays(
        range(7), unchecked([b"x", b"x", b"\xed\xa0\xbd", b"x", b"x", b"x"], pa.string())),
    "json": unchecked([b"1", b"1", b"1", b'{"a":1.}', b"[1,]", b'[",]"]'], pa.json_()),
}
parquet("bad-text.parquet", bad_text, row_group_size=1)
ipc("bad-text.arrows", [bad_text])
