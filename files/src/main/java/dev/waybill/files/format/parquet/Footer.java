package dev.waybill.files.format.parquet;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.Texts;
import dev.waybill.files.format.InputFile;
import dev.waybill.files.format.Ranges;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.LogicalType;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Util;
import org.jspecify.annotations.Nullable;

/** A Parquet file's footer, from which those of smaller files are made. */
final class Footer {
  static final byte[] MARK = "PAR1".getBytes(US_ASCII);

  private static final byte[] ENCRYPTED_MARK = "PARE".getBytes(US_ASCII);

  /** The footer's length, and the mark. */
  static final int TRAILER_BYTES = 8;

  private static final int FIRST_GUESS_BYTES = 32 << 10;
  private static final int LONGEST = 64 << 20;

  /** A column: its stretch of the schema, and of each row group's chunks. */
  private record Span(int firstNode, int endNode, int firstLeaf, int endLeaf) {}

  /** The bytes of one chunk in the file. */
  record Range(long offset, long length) {
    long end() {
      return offset + length;
    }
  }

  private final FileMetaData metadata;
  private final List<Span> columns = new ArrayList<>();

  private Footer(FileMetaData metadata) {
    this.metadata = metadata;
    int leaf = 0;
    for (int node = 1; node < metadata.schema.size(); ) {
      int firstNode = node;
      int firstLeaf = leaf;
      for (long open = 1; open > 0 && node < metadata.schema.size(); node++) {
        int children = metadata.schema.get(node).num_children;
        open += children - 1L;
        leaf += children == 0 ? 1 : 0;
      }
      columns.add(new Span(firstNode, node, firstLeaf, leaf));
    }
  }

  static Footer fetch(InputFile file, long size, Ranges ranges) {
    byte[] ending = fetchEnding(file, size, ranges);
    Footer footer;
    try {
      footer =
          new Footer(
              Util.readFileMetaData(
                  new ByteArrayInputStream(ending, 0, ending.length - TRAILER_BYTES)));
    } catch (IOException | RuntimeException | StackOverflowError e) {
      // Thrift skips unknown fields however deeply they are nested.
      throw damaged(file, "its footer makes no sense");
    }
    if (footer.metadata.isSetEncryption_algorithm()) {
      throw Unreadable.encrypted(file.name());
    }
    if (!footer.fits(size - ending.length)) {
      throw damaged(file, "its footer does not agree with its content");
    }
    return footer;
  }

  /** The bytes of a file's footer and trailer, not yet parsed. */
  static byte[] fetchEnding(InputFile file, long size, Ranges ranges) {
    try {
      byte[] tail = last((int) Math.min(size, FIRST_GUESS_BYTES), size, ranges);
      if (endsWith(tail, ENCRYPTED_MARK)) {
        throw Unreadable.encrypted(file.name());
      }
      if (!endsWith(tail, MARK)) {
        throw damaged(file, "it does not end as Parquet does");
      }
      int length =
          ByteBuffer.wrap(tail).order(ByteOrder.LITTLE_ENDIAN).getInt(tail.length - TRAILER_BYTES);
      long start = size - TRAILER_BYTES - length;
      if (length <= 0 || start < MARK.length) {
        throw damaged(file, "its footer has an impossible length");
      }
      if (length > LONGEST && file.ranges() != null) {
        throw new LoadException(
            ErrorCode.LIMIT_EXCEEDED,
            Texts.printable(file.name())
                + " has a footer of more than 64MB; download the file, and load the copy");
      }
      int needed = length + TRAILER_BYTES;

      return needed <= tail.length
          ? Arrays.copyOfRange(tail, tail.length - needed, tail.length)
          : last(needed, size, ranges);
    } catch (IOException e) {
      throw damaged(file, "its footer makes no sense");
    }
  }

  private static boolean endsWith(byte[] tail, byte[] mark) {
    return tail.length >= mark.length + TRAILER_BYTES
        && Arrays.equals(tail, tail.length - mark.length, tail.length, mark, 0, mark.length);
  }

  private static byte[] last(int count, long size, Ranges ranges) throws IOException {
    try (InputStream bytes = ranges.open(size - count, count)) {
      return bytes.readNBytes(count);
    }
  }

  private boolean fits(long dataEnd) {
    if (columns.isEmpty()
        || columns.size() != metadata.schema.get(0).num_children
        || (metadata.num_rows != 0 && metadata.num_rows != rows())) {
      return false;
    }
    int leaves = columns.get(columns.size() - 1).endLeaf();
    return metadata.row_groups.stream()
        .allMatch(
            group ->
                group.num_rows >= 0
                    && group.columns.size() == leaves
                    && group.columns.stream()
                        .allMatch(
                            chunk ->
                                chunk.isSetMeta_data()
                                    && (group.num_rows == 0 || isWithin(range(chunk), dataEnd))));
  }

  private static boolean isWithin(Range range, long end) {
    return range.offset() >= MARK.length
        && range.length() > 0
        && range.length() <= end - range.offset();
  }

  static LoadException damaged(InputFile file, String cause) {
    return damaged(file.name(), cause);
  }

  static LoadException damaged(String file, String cause) {
    return new LoadException(
        ErrorCode.MALFORMED_INPUT,
        "%s cannot be read as Parquet (%s); if it is damaged or cut short, copy or export it again"
            .formatted(Texts.printable(file), cause));
  }

  static Range range(ColumnChunk chunk) {
    ColumnMetaData stated = chunk.meta_data;
    // Some writers say 0 for a page that they do not have.
    long start =
        stated.dictionary_page_offset >= MARK.length
            ? Math.min(stated.dictionary_page_offset, stated.data_page_offset)
            : stated.data_page_offset;
    return new Range(start, stated.total_compressed_size);
  }

  /** Whether chunks can be cut out. The first releases of parquet-mr understate their sizes. */
  boolean isDivisible() {
    return !String.valueOf(metadata.created_by).matches("parquet-mr( version 1\\.[012]\\..*)?")
        && metadata.schema.stream()
            .allMatch(node -> !node.isSetLogicalType() || node.logicalType.isSet());
  }

  List<String> names() {
    return columns.stream().map(column -> metadata.schema.get(column.firstNode()).name).toList();
  }

  /** The names of the columns that have such a chunk. */
  List<String> namesWith(Predicate<ColumnMetaData> test) {
    return columns.stream()
        .filter(
            column ->
                metadata.row_groups.stream()
                    .flatMap(
                        group ->
                            group.columns.subList(column.firstLeaf(), column.endLeaf()).stream())
                    .anyMatch(chunk -> test.test(chunk.meta_data)))
        .map(column -> metadata.schema.get(column.firstNode()).name)
        .toList();
  }

  /** The field id of a column, if it has one. */
  @Nullable Long id(int column) {
    SchemaElement node = metadata.schema.get(columns.get(column).firstNode());
    return node.isSetField_id() ? Long.valueOf(node.field_id) : null;
  }

  /** Equal for files that DuckDB reads in the same types. */
  String layout() {
    return metadata.schema.subList(1, metadata.schema.size()).toString()
        + (metadata.isSetKey_value_metadata()
            ? metadata.key_value_metadata.stream().filter(entry -> entry.key.equals("geo")).toList()
            : List.of());
  }

  /** The value of one of the writer's own entries. */
  @Nullable String entry(String key) {
    return Stream.ofNullable(metadata.key_value_metadata)
        .flatMap(List::stream)
        .filter(entry -> key.equals(entry.key))
        .findFirst()
        .map(entry -> entry.value)
        .orElse(null);
  }

  int rowGroups() {
    return metadata.row_groups.size();
  }

  /** Some writers leave the file's own count at 0. */
  long rows() {
    return metadata.row_groups.stream().mapToLong(RowGroup::getNum_rows).sum();
  }

  long rows(int group) {
    return metadata.row_groups.get(group).num_rows;
  }

  List<ColumnChunk> chunks(int group) {
    return metadata.row_groups.get(group).columns;
  }

  List<Range> ranges(int group) {
    return chunks(group).stream().map(Footer::range).toList();
  }

  /** The index of a column's first chunk in each row group. */
  int firstLeaf(int column) {
    return columns.get(column).firstLeaf();
  }

  /** The footer of the same file as if it had only these columns. */
  Footer only(List<Integer> chosen) {
    List<SchemaElement> schema = new ArrayList<>();
    schema.add(metadata.schema.get(0).deepCopy().setNum_children(chosen.size()));
    List<Integer> leaves = new ArrayList<>();
    for (int index : chosen) {
      Span column = columns.get(index);
      schema.addAll(metadata.schema.subList(column.firstNode(), column.endNode()));
      IntStream.range(column.firstLeaf(), column.endLeaf()).forEach(leaves::add);
    }
    return new Footer(
        with(
            schema,
            metadata.row_groups.stream()
                .map(
                    group ->
                        new RowGroup(
                            leaves.stream().map(group.columns::get).toList(),
                            group.total_byte_size,
                            group.num_rows))
                .toList()));
  }

  /** The footer of the same file as if its strings and JSON were plain bytes. */
  Footer withTextAsBytes() {
    return new Footer(
        with(metadata.schema.stream().map(Footer::asBytes).toList(), metadata.row_groups));
  }

  private static SchemaElement asBytes(SchemaElement node) {
    LogicalType logical = node.logicalType;
    boolean text =
        node.converted_type == ConvertedType.UTF8
            || node.converted_type == ConvertedType.JSON
            || node.converted_type == ConvertedType.ENUM
            || (logical != null
                && (logical.isSetSTRING() || logical.isSetJSON() || logical.isSetENUM()));
    return text ? node.deepCopy().setConverted_type(null).setLogicalType(null) : node;
  }

  private FileMetaData with(List<SchemaElement> schema, List<RowGroup> groups) {
    long rows = groups.stream().mapToLong(RowGroup::getNum_rows).sum();
    return new FileMetaData(metadata.version, schema, rows, groups)
        .setCreated_by(metadata.created_by)
        .setKey_value_metadata(metadata.key_value_metadata);
  }

  /** The end of a file that has the mark and then these row groups' chunks, without gaps. */
  byte[] ending(int firstGroup, int endGroup) {
    List<RowGroup> groups = new ArrayList<>();
    long position = MARK.length;
    for (RowGroup group : metadata.row_groups.subList(firstGroup, endGroup)) {
      List<ColumnChunk> chunks = new ArrayList<>();
      for (ColumnChunk chunk : group.columns) {
        chunks.add(moved(chunk, position));
        position += range(chunk).length();
      }
      groups.add(new RowGroup(chunks, group.total_byte_size, group.num_rows));
    }
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    try {
      Util.writeFileMetaData(with(metadata.schema, groups), out);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    out.writeBytes(
        ByteBuffer.allocate(TRAILER_BYTES)
            .order(ByteOrder.LITTLE_ENDIAN)
            .putInt(out.size())
            .put(MARK)
            .array());
    return out.toByteArray();
  }

  /** Without its indexes and Bloom filter, which stay behind. */
  private static ColumnChunk moved(ColumnChunk chunk, long position) {
    long shift = position - range(chunk).offset();
    ColumnMetaData stated = chunk.meta_data.deepCopy();
    stated.setData_page_offset(stated.data_page_offset + shift);
    if (stated.dictionary_page_offset >= MARK.length) {
      stated.setDictionary_page_offset(stated.dictionary_page_offset + shift);
    } else {
      stated.unsetDictionary_page_offset();
    }
    stated.unsetIndex_page_offset();
    stated.unsetBloom_filter_offset();
    stated.unsetBloom_filter_length();
    return new ColumnChunk(0).setMeta_data(stated);
  }
}
