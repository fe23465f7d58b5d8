package dev.waybill.folder.file;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadContext;
import dev.waybill.api.LoadException;
import dev.waybill.api.Location;
import dev.waybill.api.Texts;
import dev.waybill.api.options.OutputOptions;
import dev.waybill.api.target.Stage;
import dev.waybill.api.target.TableRequest;
import dev.waybill.api.type.UniqueNames;
import dev.waybill.files.io.StoredFile;
import dev.waybill.files.write.BatchFormat;
import dev.waybill.files.write.ParquetOptions;
import dev.waybill.files.write.ParquetTypes;
import dev.waybill.files.write.TextFileWriter;
import dev.waybill.files.write.arrow.IpcFormat;
import dev.waybill.files.write.excel.XlsxFormat;
import dev.waybill.folder.file.SingleFileTarget.Design;
import dev.waybill.folder.table.HiveLayout;
import dev.waybill.folder.table.OldRows;
import dev.waybill.folder.table.StoredTable;
import dev.waybill.folder.table.TextFileLayout;
import dev.waybill.kit.file.table.BatchFileLayout;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The format of a single file, which its name decides. */
public abstract class SingleFormat {
  private static final Pattern BINARY_NAME =
      Pattern.compile("(?i)\\.(parquet|xlsx|arrow|feather|ipc|arrows)\\z");

  private SingleFormat() {}

  /** Whether a load can write a file of this name. */
  public static boolean isNamedBy(String name) {
    return TextFileWriter.named(name) != null || BINARY_NAME.matcher(name).find();
  }

  /** Refuses the options that do not fit. The name must be {@link #isNamedBy one of a format}. */
  static SingleFormat of(String name, OutputOptions options, Location shown) {
    String compression = options.compression();
    TextFileWriter text = TextFileWriter.named(name);
    if (text != null) {
      if (compression != null && !UniqueNames.fold(compression).equals(text.compression())) {
        throw new LoadException(
            ErrorCode.INVALID_OPTION,
            "--compression %s does not agree with the name %s; end a text file's name in .gz for gzip or .zst for zstd"
                .formatted(Texts.quote(compression), shown));
      }
      return new Text(text);
    }
    return switch (UniqueNames.fold(name.substring(name.lastIndexOf('.') + 1))) {
      case "parquet" -> new Parquet(ParquetOptions.of(options));
      case "xlsx" -> new Xlsx(compression);
      case "arrows" -> new Arrow(IpcFormat.Framing.STREAM, compression);
      default -> new Arrow(IpcFormat.Framing.FILE, compression);
    };
  }

  /**
   * @param destination where the file is written, for messages
   */
  abstract Design design(TableRequest request, String destination);

  /** The rows of the file that is replaced, or {@link Stage#UNKNOWN}. */
  abstract long countOld(StoredFile file, LoadContext context);

  private static Design ofBatches(BatchFormat format, TableRequest request, String destination) {
    StoredTable table = StoredTable.of(request, format::storable, List.of());
    return new Design(
        table.plan(request, format.review(request.columns())),
        new BatchFileLayout(request.name(), table.columnsToGuard(request), format, destination));
  }

  private static final class Parquet extends SingleFormat {
    private final ParquetOptions options;

    Parquet(ParquetOptions options) {
      this.options = options;
    }

    @Override
    Design design(TableRequest request, String destination) {
      StoredTable table = StoredTable.of(request, ParquetTypes::storable, List.of());
      return new Design(
          table.plan(request, table.parquetNotices(request)),
          HiveLayout.of(table, request, options, destination));
    }

    @Override
    long countOld(StoredFile file, LoadContext context) {
      return OldRows.ofParquet(List.of(file), context);
    }
  }

  private static final class Text extends SingleFormat {
    private final TextFileWriter format;

    Text(TextFileWriter format) {
      this.format = format;
    }

    @Override
    Design design(TableRequest request, String destination) {
      StoredTable table = StoredTable.of(request, format::storable, List.of());
      return new Design(
          table.plan(request, List.of()), TextFileLayout.of(table, request, format, destination));
    }

    @Override
    long countOld(StoredFile file, LoadContext context) {
      return OldRows.ofText(file, format, context);
    }
  }

  private static final class Arrow extends SingleFormat {
    private final IpcFormat format;

    Arrow(IpcFormat.Framing framing, @Nullable String compression) {
      format = new IpcFormat(framing, compression);
    }

    @Override
    Design design(TableRequest request, String destination) {
      return ofBatches(format, request, destination);
    }

    @Override
    long countOld(StoredFile file, LoadContext context) {
      return OldRows.ofArrow(file, format, context);
    }
  }

  private static final class Xlsx extends SingleFormat {
    Xlsx(@Nullable String compression) {
      if (compression != null) {
        throw new LoadException(
            ErrorCode.INVALID_OPTION,
            "--compression does not apply to a workbook, which is always a zip archive; leave it out");
      }
    }

    @Override
    Design design(TableRequest request, String destination) {
      return ofBatches(new XlsxFormat(), request, destination);
    }

    /** Somebody's workbook may have any sheets, with titles and totals. */
    @Override
    long countOld(StoredFile file, LoadContext context) {
      return Stage.UNKNOWN;
    }
  }
}
