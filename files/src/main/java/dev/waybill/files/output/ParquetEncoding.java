package dev.waybill.files.output;

import static dev.waybill.sql.DuckDbSql.identifier;
import static dev.waybill.sql.DuckDbSql.literal;
import static java.util.stream.Collectors.joining;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadContext;
import dev.waybill.api.LoadException;
import dev.waybill.api.Nearest;
import dev.waybill.api.Texts;
import dev.waybill.api.options.OutputOptions;
import dev.waybill.api.source.Origins;
import dev.waybill.api.type.Column;
import dev.waybill.api.type.DataType;
import dev.waybill.api.type.TypeKind;
import dev.waybill.api.type.UniqueNames;
import dev.waybill.sql.DuckDb;
import dev.waybill.sql.DuckDbSql;
import dev.waybill.sql.SqlScan;
import java.io.Serializable;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.UUID;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Parquet, as DuckDB writes it, but only in the types that it writes without loss. */
public final class ParquetEncoding implements Encoding, Serializable {
  private static final List<String> CODECS =
      List.of("snappy", "zstd", "gzip", "lz4", "brotli", "none");

  /** A job holds a row group several times over: gathered, encoded and compressed. */
  private static final int ROW_GROUPS_PER_JOB = 12;

  private static final long SMALLEST_ROW_GROUP = 64 << 10;
  private static final long LARGEST_ROW_GROUP = 128 << 20;

  private final String codec;
  private final @Nullable Long fileSize;

  /** Refuses a compression or a file size that makes no sense. */
  public ParquetEncoding(OutputOptions options) {
    codec = UniqueNames.fold(Objects.requireNonNullElse(options.compression(), CODECS.get(0)));
    fileSize = options.fileSize();
    if (!CODECS.contains(codec)) {
      throw new LoadException(
          ErrorCode.INVALID_OPTION,
          "--compression %s is not one of Parquet's%s; choose from %s"
              .formatted(
                  Texts.quote(codec), Nearest.hint(codec, CODECS), String.join(", ", CODECS)));
    }
    if (fileSize != null && fileSize < SMALLEST_ROW_GROUP) {
      throw new LoadException(ErrorCode.INVALID_OPTION, "--file-size must be at least 64KB");
    }
  }

  @Override
  public DataType storable(DataType type) {
    return type.kind() == TypeKind.GEOMETRY ? type : storableAtAnyDepth(type);
  }

  private static DataType storableAtAnyDepth(DataType type) {
    DataType nested = type.mapMembers(ParquetEncoding::storableAtAnyDepth);
    return switch (type.kind()) {
      case BOOLEAN,
          TINYINT,
          SMALLINT,
          INTEGER,
          BIGINT,
          UTINYINT,
          USMALLINT,
          UINTEGER,
          UBIGINT,
          FLOAT,
          DOUBLE,
          DECIMAL,
          JSON,
          BLOB,
          UUID,
          DATE ->
          type;
      // DuckDB would write these as DOUBLE.
      case HUGEINT, UHUGEINT -> DataType.decimal(DataType.MAX_DECIMAL_PRECISION, 0);
      // It would drop a time's offset, an interval's microseconds, and a nested geometry's type.
      case VARCHAR, ENUM, BIT, BIGNUM, TIMETZ, INTERVAL, GEOMETRY -> DataType.VARCHAR;
      case TIME, TIMESTAMP, TIMESTAMPTZ ->
          DataType.sized(
              type.kind(), type.inNanoseconds() ? DataType.NANOSECONDS : DataType.MICROSECONDS);
      case VARIANT, UNION -> DataType.JSON;
      case LIST, ARRAY -> DataType.list(nested.element());
      case STRUCT, TUPLE ->
          type.members().isEmpty() ? DataType.JSON : DataType.struct(nested.members());
      case MAP -> nested;
    };
  }

  @Override
  public @Nullable String notice(Column column) {
    DataType stored = storable(column.type());
    if (!changesKind(column.type(), stored)) {
      return null;
    }
    return "column %s is stored as %s, as Parquet would not hold %s exactly"
        .formatted(
            Texts.quote(column.name()),
            stored,
            Texts.shorten(Texts.printable(column.type().toString()), 80));
  }

  private static boolean changesKind(DataType from, DataType to) {
    return from.kind() != to.kind()
        || IntStream.range(0, from.members().size())
            .anyMatch(i -> changesKind(from.members().get(i).type(), to.members().get(i).type()));
  }

  @Override
  public boolean makesFolder(StoredTable table) {
    return fileSize != null || !table.partitionBy().isEmpty();
  }

  @Override
  public String copy(String query, StoredTable table, Path path, LoadContext context) {
    StringJoiner options = new StringJoiner(", ").add(fileOptions(table)).add(sizeOptions(context));
    if (!table.partitionBy().isEmpty()) {
      options.add("PARTITION_BY (" + DuckDbSql.identifiers(table.partitionBy()) + ")");
      options.add("WRITE_PARTITION_COLUMNS " + table.partitionsInFiles());
    }
    options.add(makesFolder(table) ? "FILE_EXTENSION 'part'" : "USE_TMP_FILE false");
    return "COPY %s TO %s (%s)"
        .formatted(DuckDbSql.enclose(query), literal(path.toString()), options);
  }

  /** The options of COPY that fit row groups to the memory, and files to their size. */
  public String sizeOptions(LoadContext context) {
    long rowGroupBytes =
        Math.min(context.memory() / ROW_GROUPS_PER_JOB / context.jobs(), LARGEST_ROW_GROUP);
    if (fileSize != null) {
      // A file can end only where a row group does.
      rowGroupBytes = Math.min(rowGroupBytes, fileSize / 2);
    }
    return "ROW_GROUP_SIZE_BYTES "
        + Math.max(SMALLEST_ROW_GROUP, rowGroupBytes)
        + (fileSize == null ? "" : ", FILE_SIZE_BYTES " + fileSize);
  }

  /** The options of COPY that name the format and its compression. */
  public String formatOptions() {
    return "FORMAT parquet, COMPRESSION " + (codec.equals("none") ? "uncompressed" : codec);
  }

  /** The statement that writes one file with the table's columns and no rows. */
  String copyNoRows(StoredTable table, Path file) {
    return "COPY (SELECT %s LIMIT 0) TO %s (%s)"
        .formatted(
            table.columns().stream()
                .filter(column -> !table.isOnlyInFolders(column))
                .map(PartsStage::nullFor)
                .collect(joining(", ")),
            literal(file.toString()),
            fileOptions(table));
  }

  private String fileOptions(StoredTable table) {
    return "%s, KV_METADATA {%s: %s}"
        .formatted(formatOptions(), literal(TableFooter.KEY), literal(TableFooter.write(table)));
  }

  @Override
  public long count(List<Part> parts, DuckDb connection) {
    return connection.queryLong(
        "SELECT sum(num_rows) FROM parquet_file_metadata(%s)".formatted(list(paths(parts))));
  }

  @Nullable Long fileSize() {
    return fileSize;
  }

  @Override
  public String read(List<Part> parts, StoredTable table) {
    return read(paths(parts), parts, table);
  }

  /** As {@link #read(List, StoredTable)}, of parts that have moved to these paths or URLs. */
  String read(List<String> files, List<Part> parts, StoredTable table) {
    return select(
        "read_parquet(%s, hive_partitioning = false)".formatted(list(files)),
        "CAST(file_index AS BIGINT)",
        parts,
        table);
  }

  /** The table's columns, from a query of those in the parts' files and of their origins. */
  String withPartitions(String query, List<Part> parts, StoredTable table) {
    return select(
        DuckDbSql.enclose(query),
        "(%s >> %s)".formatted(SqlScan.ORIGIN, Origins.NUMBER_BITS),
        parts,
        table);
  }

  /** Partition values come from the parts: DuckDB would also heed folders above the target. */
  private static String select(String from, String fileIndex, List<Part> parts, StoredTable table) {
    StringJoiner selected = new StringJoiner(", ");
    // Numbered, so that none hides DuckDB's own file_index.
    List<String> inFiles = new ArrayList<>();
    for (Column column : table.columns()) {
      String value = "c" + inFiles.size();
      if (table.isOnlyInFolders(column)) {
        int key = table.partitionBy().indexOf(column.name());
        value =
            parts.stream()
                .map(part -> part.partition().get(key))
                .map(text -> text == null ? "NULL" : literal(text))
                .collect(
                    joining(
                        ", ",
                        "CAST([",
                        "] AS " + DuckDbSql.type(column.type()) + "[])[" + fileIndex + " + 1]"));
      } else {
        inFiles.add(value);
      }
      selected.add(value + " AS " + identifier(column.name()));
    }

    return "SELECT %s FROM %s AS file(%s)".formatted(selected, from, String.join(", ", inFiles));
  }

  private static List<String> paths(List<Part> parts) {
    return parts.stream().map(part -> part.file().toAbsolutePath().toString()).toList();
  }

  private static String list(List<String> files) {
    return files.stream().map(DuckDbSql::fileLiteral).collect(joining(", ", "[", "]"));
  }
}
