package dev.waybill.files.table;

import static dev.waybill.sql.DuckDbSql.literal;

import dev.waybill.api.LoadContext;
import dev.waybill.api.concurrent.Closer;
import dev.waybill.api.type.TypeKind;
import dev.waybill.files.disk.Disk;
import dev.waybill.sql.DuckDb;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;

/** A table's inlined rows as a Parquet file in scratch space, for readers that take only files. */
final class InlinedFile {
  /** Parquet would change some of their values. */
  private static final Set<TypeKind> INEXACT =
      EnumSet.of(TypeKind.HUGEINT, TypeKind.UHUGEINT, TypeKind.INTERVAL, TypeKind.TIMETZ);

  private InlinedFile() {}

  static boolean canHold(ParquetTable table) {
    return table.columns().stream()
        .noneMatch(column -> column.type().contains(part -> INEXACT.contains(part.kind())));
  }

  static DataFile write(ParquetTable table, TableStore store, DuckDb duckDb) {
    Path file = newPath(duckDb.context());
    try (Closer closer = new Closer()) {
      DuckDb own = closer.add(duckDb.duplicate());
      String rows = table.withRows(List.of(), table.inlined()).query(store, own, closer);
      own.execute("COPY (%s) TO %s (FORMAT parquet)".formatted(rows, literal(file.toString())));
    }
    return describe(file, table.fields());
  }

  /** Its bytes, for another machine. */
  static byte[] content(DataFile file) {
    try {
      return Files.readAllBytes(Path.of(file.path()));
    } catch (IOException e) {
      throw Disk.failure(file.path(), e);
    }
  }

  static DataFile of(byte[] content, List<TableField> fields, LoadContext context) {
    Path file = newPath(context);
    try {
      return describe(Files.write(file, content), fields);
    } catch (IOException e) {
      throw Disk.failure(file, e);
    }
  }

  private static Path newPath(LoadContext context) {
    return context.scratch().get().resolve("inlined-" + UUID.randomUUID() + ".parquet");
  }

  private static DataFile describe(Path file, List<TableField> fields) {
    Map<String, TableField> byName = new HashMap<>();
    fields.forEach(field -> byName.put(field.name(), TableField.named(field.column())));
    return new DataFile(
        file.toString(), file.toFile().length(), null, Map.of(), null, null, byName, null, null);
  }
}
