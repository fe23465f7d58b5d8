"""Writes the samples in this folder, which DuckDB cannot. Needs openpyxl, pyarrow and polars."""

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
ipc("narrow-decimal.arrows", [{"a": pa.array([Decimal("1.5")], pa.decimal64(9, 1))}])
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
