package dev.waybill.postgresql.decode;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.waybill.api.batch.Batch;
import dev.waybill.api.type.Column;
import dev.waybill.api.type.DataType;
import dev.waybill.testkit.Fuzzer;
import java.nio.ByteBuffer;
import java.util.HexFormat;
import java.util.List;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.util.ValueVectorUtility;
import org.junit.jupiter.api.Test;

/** Rows that no sound server sends. Decoders write to native memory by what the bytes say. */
class DamagedRowsTest {
  private static final int MEMORY = 16 << 20;

  /** A field in hexadecimal digits, without its length. */
  private record Field(String type, WireFormat wire, String hex) {
    WireColumn column() {
      return new WireColumn(Column.of("c", DataType.parse(type)), wire, ServerEncoding.CONVERTED);
    }

    byte[] row() {
      byte[] value = HexFormat.of().parseHex(hex.replace(" ", ""));
      return ByteBuffer.allocate(value.length + 6)
          .putShort((short) 1)
          .putInt(value.length)
          .put(value)
          .array();
    }
  }

  private static final String NUMBER = "0002 0000 4000 0002 007b 1194";
  private static final String ONE_BY_TWO =
      "00000002 00000001 00000000 00000001 00000001 00000002 00000001";
  private static final List<Field> FIELDS =
      List.of(
          new Field("BOOLEAN", WireFormat.BOOLEAN, "01"),
          new Field("SMALLINT", WireFormat.TWO_BYTES, "0001"),
          new Field("BIGINT", WireFormat.EIGHT_BYTES, "0000000000000001"),
          new Field("DATE", WireFormat.DATE, "00000001"),
          new Field("TIMESTAMP", WireFormat.TIMESTAMP, "0000000000000001"),
          new Field("INTERVAL", WireFormat.INTERVAL, "0000000000000001 00000002 00000003"),
          new Field("UUID", WireFormat.UUID, "01".repeat(16)),
          new Field("VARCHAR", WireFormat.BYTES, "61".repeat(40)),
          new Field("JSON", WireFormat.JSON, "225c753030653922"),
          new Field("JSON", WireFormat.JSONB, "01 5b5d"),
          new Field("DECIMAL(9,2)", WireFormat.NUMERIC, NUMBER),
          new Field("DECIMAL(38,20)", WireFormat.NUMERIC, NUMBER),
          new Field("VARCHAR", WireFormat.NUMERIC, NUMBER),
          new Field("VARCHAR[][]", WireFormat.BYTES, ONE_BY_TWO + "00000001 61 ffffffff"),
          new Field(
              "DECIMAL(9,2)[][]", WireFormat.NUMERIC, ONE_BY_TWO + "ffffffff 0000000c" + NUMBER));

  /** Returns how many rows are taken. */
  private static int decode(Field field, byte[] row) {
    CopyRows rows = new CopyRows();
    rows.add(row, 0, row.length);
    boolean array = field.type().endsWith("]");
    ValueSurvey.observe(rows, List.of(new ValueSurvey(array, field.wire() == WireFormat.NUMERIC)));
    try (RootAllocator allocator = new RootAllocator(MEMORY);
        BatchDecoder decoder = new BatchDecoder(List.of(field.column()), MEMORY, allocator)) {
      decoder.add(rows, (all, index, column, value) -> {});
      try (Batch batch = decoder.take()) {
        ValueVectorUtility.validate(batch.vectors().get(0));
        return batch.rowCount();
      }
    }
  }

  @Test
  void anyRowIsDecodedOrRefused() {
    for (Field field : FIELDS) {
      assertThat(decode(field, field.row())).as(field.type()).isOne();
      Fuzzer.run(List.of(field.row()), 30, 1, row -> decode(field, row));
    }
  }

  @Test
  void lengthsBeyondTheRowClaimNoMemory() {
    Field text = new Field("VARCHAR", WireFormat.BYTES, "61");
    assertThatThrownBy(() -> decode(text, HexFormat.of().parseHex("00017ffffff061")))
        .hasMessageContaining("not in PostgreSQL's binary format");
    Field array =
        new Field("VARCHAR[]", WireFormat.BYTES, "00000001 00000000 00000019 40000000 00000001");
    assertThatThrownBy(() -> decode(array, array.row()))
        .hasMessageContaining("not in PostgreSQL's binary format");
  }
}
