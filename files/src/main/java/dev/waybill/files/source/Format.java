package dev.waybill.files.source;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadContext;
import dev.waybill.api.LoadException;
import dev.waybill.api.Nearest;
import dev.waybill.api.Texts;
import dev.waybill.api.options.FileOptions;
import dev.waybill.api.run.TaskRunner;
import dev.waybill.api.type.UniqueNames;
import dev.waybill.files.format.FileFormat;
import dev.waybill.files.format.arrow.ArrowFormat;
import dev.waybill.files.format.avro.AvroFormat;
import dev.waybill.files.format.delimited.DelimitedFormat;
import dev.waybill.files.format.excel.ExcelFormat;
import dev.waybill.files.format.json.JsonFormat;
import dev.waybill.files.format.parquet.ParquetFormat;
import dev.waybill.files.source.listing.FileNames;
import dev.waybill.files.source.unpack.UnpackedFile;
import dev.waybill.sql.DuckDb;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The formats that can be read, and how to tell them apart. */
enum Format {
  DELIMITED("delimited text", "csv", "tsv", "tab", "psv"),
  JSON("JSON", "json", "jsonl", "ndjson", "ldjson", "jsonlines"),
  EXCEL("an Excel workbook", "xlsx", "xlsm", "xls", "excel"),
  PARQUET("Parquet", "parquet", "parq", "pq"),
  ARROW("Arrow IPC", "arrow", "arrows", "feather", "ipc"),
  AVRO("Avro", "avro");

  /** A kind of file that is recognised only to be refused by name. */
  private record Foreign(int offset, String mark, String what, String remedy) {}

  private static final String UNPACK = "unpack it first";
  private static final String EXPORT = "export it as Parquet or CSV";
  private static final List<Foreign> FOREIGN =
      List.of(
          new Foreign(4, "1AY&SY", "packed twice", UNPACK),
          new Foreign(0, "\3757zXZ\0", "packed twice", UNPACK),
          new Foreign(0, "7z\274\257", "a 7z archive", UNPACK),
          new Foreign(0, "Rar!\032", "a RAR archive", UNPACK),
          new Foreign(0, "\004\"M\030", "packed with LZ4", UNPACK),
          new Foreign(0, "\037\213", "packed twice", UNPACK),
          new Foreign(256, "\0ustar", "a tar archive", UNPACK),
          new Foreign(0, "FEA1\0", "a Feather file of version 1", "save it as version 2"),
          new Foreign(0, "SQLite format 3\0", "a SQLite database", "name it as sqlite:FILE"),
          new Foreign(0, "%PDF-", "a PDF document", EXPORT),
          new Foreign(0, "<?xml ", "an XML document", EXPORT),
          new Foreign(0, "<!DOCTYPE ", "a web page", EXPORT),
          new Foreign(0, "<!doctype ", "a web page", EXPORT),
          new Foreign(0, "<html", "a web page", EXPORT));

  /** An object's first key, or an array's first value: {@code [id],[name]} is a header. */
  private static final Pattern JSON_START =
      Pattern.compile(
          "(\357\273\277|\377\376|\376\377)?\\s*(\\{\\s*[\"}]|\\[\\s*([\\[{\"\\]\\d-]|$))");

  /** Before Arrow 0.15 a stream had no mark. This is a length, and how a schema starts. */
  private static final Pattern OLD_ARROW_STREAM =
      Pattern.compile("(?s).{3}\0(\020|\024\0{4})\0{5}\n\0");

  private static final Pattern CONTROL_BYTE = Pattern.compile("[\\x00-\\x08\\x0e-\\x1f]");

  private final String description;

  @SuppressWarnings("ImmutableEnumChecker") // List.of is immutable.
  private final List<String> names;

  Format(String description, String... names) {
    this.description = description;
    this.names = List.of(names);
  }

  FileFormat reader(LoadContext context) {
    return switch (this) {
      case DELIMITED -> new DelimitedFormat(TaskRunner.of(context));
      case PARQUET -> new ParquetFormat(DuckDb.of(context));
      case JSON -> new JsonFormat();
      case EXCEL -> new ExcelFormat();
      case ARROW -> new ArrowFormat();
      case AVRO -> new AvroFormat();
    };
  }

  /** Whether its types come from its values. */
  boolean infersTypes() {
    return this != PARQUET && this != ARROW && this != AVRO;
  }

  /** The format with this name or extension. */
  static @Nullable Format named(String name) {
    String folded = UniqueNames.fold(name);
    return Arrays.stream(values())
        .filter(format -> format.names.contains(folded))
        .findFirst()
        .orElse(null);
  }

  /** The format that an option names, if it names one. */
  static @Nullable Format chosen(FileOptions options) {
    String name = options.format();
    Format format = name == null ? null : named(name);
    if (name != null && format == null) {
      List<String> names =
          List.of("csv", "tsv", "json", "jsonl", "xlsx", "parquet", "arrow", "avro");
      throw new LoadException(
          ErrorCode.INVALID_OPTION,
          "%s is no format%s; choose from %s"
              .formatted(Texts.quote(name), Nearest.hint(name, names), String.join(", ", names)));
    }
    return format == null && !options.widths().isEmpty() ? DELIMITED : format;
  }

  /**
   * The format that a file's first bytes prove, or else the chosen one, or else its extension's.
   */
  static @Nullable Format stated(UnpackedFile file, @Nullable Format chosen) {
    String start = file.start();
    // A column may be called PAR1.
    if ((start.startsWith("PAR1") || start.startsWith("PARE"))
        && CONTROL_BYTE.matcher(start).find()) {
      return PARQUET;
    }
    if (start.startsWith("ARROW1\0\0")
        || start.startsWith("\377\377\377\377")
        || OLD_ARROW_STREAM.matcher(start).lookingAt()) {
      return ARROW;
    }
    if (start.startsWith("Obj\001")) {
      return AVRO;
    }
    // Any other zip archive has been replaced by its files.
    if (file.isZip() || start.startsWith(ExcelFormat.COMPOUND_FILE)) {
      return EXCEL;
    }
    ErrorPage.refuse(file);
    for (Foreign foreign : FOREIGN) {
      if (start.startsWith(foreign.mark(), foreign.offset())) {
        throw new LoadException(
            ErrorCode.MALFORMED_INPUT,
            "%s is %s, which cannot be read; %s"
                .formatted(Texts.printable(file.name()), foreign.what(), foreign.remedy()));
      }
    }
    String extension = FileNames.extension(file.name());
    // Many programs give their text exports this name, so that Excel opens them.
    return chosen != null
        ? chosen
        : extension.equalsIgnoreCase("xls") ? ofText(file) : named(extension);
  }

  /** The format of text that nothing else tells about. */
  static Format ofText(UnpackedFile file) {
    // Without its zero bytes, the ASCII of UTF-16 reads like any other.
    return JSON_START.matcher(file.start().replace("\0", "")).lookingAt() ? JSON : DELIMITED;
  }

  @Override
  public String toString() {
    return description;
  }
}
