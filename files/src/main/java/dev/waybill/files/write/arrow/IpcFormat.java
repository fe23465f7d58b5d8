package dev.waybill.files.write.arrow;

import static dev.waybill.sql.DuckDbSql.identifier;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadContext;
import dev.waybill.api.LoadException;
import dev.waybill.api.TableName;
import dev.waybill.api.Texts;
import dev.waybill.api.concurrent.Closer;
import dev.waybill.api.options.FileOptions;
import dev.waybill.api.source.ReadRequest;
import dev.waybill.api.source.Scan;
import dev.waybill.api.type.Column;
import dev.waybill.api.type.DataType;
import dev.waybill.api.type.TypeKind;
import dev.waybill.api.type.UniqueNames;
import dev.waybill.files.format.PlainFile;
import dev.waybill.files.format.arrow.ArrowFormat;
import dev.waybill.files.io.LocalFile;
import dev.waybill.files.write.BatchFormat;
import dev.waybill.files.write.ParquetTypes;
import dev.waybill.sql.DuckDb;
import dev.waybill.sql.scan.ScanQuery;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.List;
import java.util.Set;
import java.util.StringJoiner;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Arrow IPC as a target. */
public final class IpcFormat implements BatchFormat {
  /** A stream is read from its start; a file has a footer that lists its batches. */
  public enum Framing {
    FILE,
    STREAM
  }

  private final Framing framing;
  private final boolean compressed;

  /**
   * @param compression as {@code --compression} spells it; null for none
   */
  public IpcFormat(Framing framing, @Nullable String compression) {
    String codec = compression == null ? "none" : UniqueNames.fold(compression);
    // The format allows LZ4 too, but Arrow's Java codec for it is far too slow.
    if (!codec.equals("none") && !codec.equals("zstd")) {
      throw new LoadException(
          ErrorCode.INVALID_OPTION,
          "--compression %s is not one that Waybill writes in Arrow; choose zstd or none"
              .formatted(Texts.quote(codec)));
    }
    this.framing = framing;
    compressed = codec.equals("zstd");
  }

  /** As in Parquet, but Arrow has exact intervals, and no geometry of its own. */
  @Override
  public DataType storable(DataType type) {
    return ParquetTypes.storableAtAnyDepth(type, Set.of(TypeKind.INTERVAL));
  }

  @Override
  public List<String> review(List<Column> columns) {
    return columns.stream()
        .flatMap(
            column ->
                Stream.ofNullable(ParquetTypes.notice(column, storable(column.type()), "Arrow")))
        .toList();
  }

  @Override
  public Writer create(
      Path file, TableName table, List<Column> columns, Runnable checkpoint, LoadContext context)
      throws IOException {
    return new IpcWriter(file, columns, framing, compressed, context.allocator());
  }

  @Override
  public long count(Path file) throws IOException {
    return IpcRows.count(file);
  }

  @Override
  public String read(Path file, List<Column> columns, DuckDb connection, Closer closer)
      throws IOException {
    LoadContext context = connection.context();
    LocalFile stored =
        new LocalFile(file.toString(), file, Files.readAttributes(file, BasicFileAttributes.class));
    Scan scan =
        new ArrowFormat()
            .plan(
                List.of(new PlainFile(stored, context)),
                FileOptions.DEFAULT,
                ReadRequest.DEFAULT,
                context);
    StringJoiner selected = new StringJoiner(", ");
    for (int i = 0; i < columns.size(); i++) {
      selected.add(
          identifier(scan.columns().get(i).name()) + " AS " + identifier(columns.get(i).name()));
    }
    return "SELECT %s FROM (%s)"
        .formatted(selected, ScanQuery.openStrictly(scan, connection, closer));
  }
}
