package dev.waybill.postgresql.encode;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.stream.Collectors.toMap;

import dev.waybill.api.batch.Batch;
import dev.waybill.api.batch.RowEncoding;
import dev.waybill.api.target.WriteAccount;
import dev.waybill.api.type.ColumnMapping;
import dev.waybill.api.type.DataType;
import dev.waybill.api.type.TypeKind;
import dev.waybill.postgresql.connect.Sql;
import dev.waybill.postgresql.type.PgType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** How one table's rows are framed: binary COPY if every column has a binary form, else text. */
public final class RowFormat {
  /** The signature, then no flags and no extension. */
  private static final byte[] BINARY_HEADER =
      Arrays.copyOf("PGCOPY\n\377\r\n".getBytes(ISO_8859_1), 19);

  private final List<String> columns;
  private final Map<String, DataType> deliveredTypes;
  private final List<FieldEncoder.Factory> encoders = new ArrayList<>();
  private final boolean binary;
  private final boolean readsBackByTypes;
  private final RowEncoding ready;

  public RowFormat(List<ColumnMapping> mappings, List<PgType> types) {
    deliveredTypes =
        mappings.stream().collect(toMap(ColumnMapping::name, ColumnMapping::delivered));
    columns = mappings.stream().map(ColumnMapping::name).toList();
    for (int i = 0; i < types.size(); i++) {
      FieldEncoder.Factory encoder = BinaryEncoders.of(mappings.get(i).delivered(), types.get(i));
      if (encoder != null) {
        encoders.add(encoder);
      }
    }
    readsBackByTypes =
        IntStream.range(0, types.size())
            .allMatch(i -> readsBackByType(mappings.get(i).delivered(), types.get(i)));
    ready = PgType.binaryCopy(types);
    binary = encoders.size() == types.size();
    if (!binary) {
      encoders.clear();
      for (int i = 0; i < types.size(); i++) {
        encoders.add(TextEncoders.of(mappings.get(i).delivered(), types.get(i)));
      }
    }
  }

  /** An array may have any depth, and a numeric any scale, or NaN if it was given that. */
  private static boolean readsBackByType(DataType delivered, PgType type) {
    return switch (type.family()) {
      case NUMERIC ->
          delivered.kind() == TypeKind.DECIMAL
              && type.isSized()
              && type.scale() >= 0
              && type.scale() <= type.precision()
              && type.precision() <= DataType.MAX_DECIMAL_PRECISION;
      case ARRAY, OTHER -> false;
      default -> true;
    };
  }

  /** Whether the rows that were sent can be read again without a first look at all their values. */
  public boolean readsBackByTypes() {
    return readsBackByTypes;
  }

  public List<String> columns() {
    return columns;
  }

  public Map<String, DataType> deliveredTypes() {
    return deliveredTypes;
  }

  public boolean isBinary() {
    return binary;
  }

  /** The encoding of rows that can be sent as they come. */
  public @Nullable RowEncoding encoding() {
    return binary ? ready : null;
  }

  public String copyInto(String table, boolean frozen) {
    return "COPY %s (%s) FROM STDIN (FORMAT %s%s)"
        .formatted(table, Sql.names(columns), binary ? "binary" : "text", frozen ? ", FREEZE" : "");
  }

  public void start(CopyBuffer out) {
    if (binary) {
      out.addBytes(BINARY_HEADER);
    }
  }

  public void end(CopyBuffer out) {
    if (binary) {
      out.addShort(-1);
    }
  }

  /** Takes over a batch. */
  public BatchEncoder bind(Batch batch, WriteAccount account) {
    if (ready.isUsedBy(batch)) {
      return new BatchEncoder(batch, account, new EncodedRows(batch.vectors().get(0)));
    }
    FieldEncoder[] fields = new FieldEncoder[encoders.size()];
    for (int i = 0; i < fields.length; i++) {
      fields[i] = encoders.get(i).bind(batch.vectors().get(i));
    }
    return new BatchEncoder(batch, account, fields, binary);
  }
}
