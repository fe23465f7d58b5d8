package dev.waybill.files.format.arrow;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.batch.Utf8;
import dev.waybill.api.type.Column;
import dev.waybill.api.type.CommonType;
import dev.waybill.api.type.DataType;
import dev.waybill.files.format.StoredValues;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.IntUnaryOperator;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.apache.arrow.flatbuf.Date;
import org.apache.arrow.flatbuf.Time;
import org.apache.arrow.flatbuf.Timestamp;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.vector.BaseIntVector;
import org.apache.arrow.vector.ExtensionTypeVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.FixedSizeBinaryVector;
import org.apache.arrow.vector.TimeStampVector;
import org.apache.arrow.vector.TinyIntVector;
import org.apache.arrow.vector.complex.FixedSizeListVector;
import org.apache.arrow.vector.complex.LargeListViewVector;
import org.apache.arrow.vector.complex.ListVector;
import org.apache.arrow.vector.complex.ListViewVector;
import org.apache.arrow.vector.complex.RunEndEncodedVector;
import org.apache.arrow.vector.complex.StructVector;
import org.apache.arrow.vector.dictionary.DictionaryProvider;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;

/** Chooses the decoder for a column of a file, and for what is nested in it. */
final class Decoders {

  private final DictionaryProvider dictionaries;
  private final String column;
  private final long largestList;
  private final List<String> notices;
  private int depth;
  private boolean hasPeriods;

  /**
   * @param column the file and column, for messages
   * @param largestList the most bytes of one list, whose items may take far fewer in the file
   */
  Decoders(DictionaryProvider dictionaries, String column, long largestList, List<String> notices) {
    this.largestList = largestList;
    this.dictionaries = dictionaries;
    this.column = column;
    this.notices = notices;
  }

  /** The decoder stays valid as further record batches are loaded into {@code vector}. */
  Decoder of(FieldVector vector) {
    return of(vector, vector.getField().getMetadata());
  }

  /** The library keeps the metadata of a dictionary's values with its indexes. */
  private Decoder of(FieldVector vector, Map<String, String> metadata) {
    if (++depth > IpcSchema.DEEPEST) {
      throw new LoadException(
          ErrorCode.LIMIT_EXCEEDED,
          "%s: values are nested more than %s deep; write the column as JSON"
              .formatted(column, IpcSchema.DEEPEST));
    }
    Field field = vector.getField();
    String extension =
        field.getType() instanceof ArrowType.ExtensionType known
            ? known.extensionName()
            : metadata.getOrDefault(IpcSchema.EXTENSION, "");
    hasPeriods |= extension.equals(PandasPeriods.EXTENSION);
    FieldVector source =
        vector instanceof ExtensionTypeVector<?> wrapper ? wrapper.getUnderlyingVector() : vector;
    Decoder present =
        field.getDictionary() == null ? ofValues(source, extension, metadata) : lookUp(source);
    depth--;
    return new Decoder(
        present.type(),
        target -> {
          Decoder.Copier copier = present.into().apply(target);
          return (from, to) -> source.isNull(from) ? Long.BYTES : copier.copy(from, to);
        });
  }

  boolean hasPeriods() {
    return hasPeriods;
  }

  private Decoder lookUp(FieldVector indexes) {
    FieldVector values =
        dictionaries.lookup(indexes.getField().getDictionary().getId()).getVector();
    return indirect(
        of(values, indexes.getField().getMetadata()),
        row ->
            (int)
                Objects.checkIndex(
                    ((BaseIntVector) indexes).getValueAsLong(row), values.getValueCount()));
  }

  private static Decoder indirect(Decoder decoder, IntUnaryOperator position) {
    return new Decoder(
        decoder.type(),
        target -> {
          Decoder.Copier copier = decoder.into().apply(target);
          return (from, to) -> copier.copy(position.applyAsInt(from), to);
        });
  }

  private Decoder ofValues(FieldVector source, String extension, Map<String, String> metadata) {
    ArrowType type = source.getField().getType();
    return switch (type.getTypeID()) {
      case Null -> new Decoder(CommonType.ONLY_NULL, target -> (from, to) -> 0);
      case Bool -> ScalarDecoders.same(source, DataType.BOOLEAN);
      case Int -> {
        ArrowType.Decimal narrow = IpcSchema.decimal((ArrowType.Int) type, metadata);
        if (narrow != null) {
          yield decimal(source, narrow);
        }
        yield extension.equals("arrow.bool8")
            ? ScalarDecoders.bool8((TinyIntVector) source)
            : ScalarDecoders.integer(source, (ArrowType.Int) type);
      }
      case FloatingPoint -> ScalarDecoders.floatingPoint(source);
      case Decimal -> decimal(source, (ArrowType.Decimal) type);
      case Utf8, LargeUtf8, Utf8View ->
          ScalarDecoders.bytes(
              source, extension.equals("arrow.json") ? DataType.JSON : DataType.VARCHAR);
      case Binary, LargeBinary, BinaryView, FixedSizeBinary ->
          extension.equals("arrow.uuid")
              ? ScalarDecoders.uuid((FixedSizeBinaryVector) source)
              : ScalarDecoders.bytes(source, DataType.BLOB);
      case Date -> ScalarDecoders.date(source, (ArrowType.Date) type);
      case Time -> ScalarDecoders.time(source, (ArrowType.Time) type);
      case Timestamp ->
          ScalarDecoders.timestamp((TimeStampVector) source, (ArrowType.Timestamp) type);
      case Duration -> ScalarDecoders.duration(source, (ArrowType.Duration) type);
      case Interval -> ScalarDecoders.interval(source);
      case List, Map -> offsetList(source, Integer.BYTES);
      case LargeList -> offsetList(source, Long.BYTES);
      case ListView -> viewList(source, ((ListViewVector) source)::getSizeBuffer, Integer.BYTES);
      case LargeListView ->
          viewList(source, ((LargeListViewVector) source)::getSizeBuffer, Long.BYTES);
      case FixedSizeList -> {
        int size = ((FixedSizeListVector) source).getListSize();
        yield list(source, row -> row * size, row -> size);
      }
      case Struct -> struct(source);
      case RunEndEncoded -> {
        RunEndEncodedVector runs = (RunEndEncodedVector) source;
        yield indirect(of(runs.getValuesVector()), runs::getPhysicalIndex);
      }
      case Union, NONE -> throw unsupported("a union");
    };
  }

  private Decoder decimal(FieldVector source, ArrowType.Decimal type) {
    Decoder decoder = ScalarDecoders.decimal(source, type);
    if (decoder.type().equals(DataType.VARCHAR)) {
      notices.add(StoredValues.decimalsAsText(column));
    }
    return decoder;
  }

  private Decoder offsetList(FieldVector source, int width) {
    IntUnaryOperator start = row -> entry(source.getOffsetBuffer(), row, width);
    return list(source, start, row -> start.applyAsInt(row + 1) - start.applyAsInt(row));
  }

  private Decoder viewList(FieldVector source, Supplier<ArrowBuf> sizes, int width) {
    return list(
        source,
        row -> entry(source.getOffsetBuffer(), row, width),
        row -> entry(sizes.get(), row, width));
  }

  private static int entry(ArrowBuf buffer, long row, int width) {
    return width == Long.BYTES
        ? Math.toIntExact(buffer.getLong(row * width))
        : buffer.getInt(row * width);
  }

  private Decoder list(FieldVector source, IntUnaryOperator starts, IntUnaryOperator sizes) {
    FieldVector values = source.getChildrenFromFields().get(0);
    Decoder element = of(values);
    List<Column> entry = element.type().members();
    boolean isMap = source.getField().getType() instanceof ArrowType.Map;
    return new Decoder(
        isMap
            ? DataType.map(entry.get(0).type(), entry.get(1).type())
            : DataType.list(element.type()),
        vector -> {
          ListVector target = (ListVector) vector;
          Decoder.Copier copier = element.into().apply(target.getDataVector());
          return (from, to) -> {
            int size = sizes.applyAsInt(from);
            int start =
                Objects.checkFromIndexSize(starts.applyAsInt(from), size, values.getValueCount());
            int offset = target.startNewValue(to);
            long bytes = Integer.BYTES;
            for (int i = 0; i < size; i++) {
              bytes += copier.copy(start + i, offset + i);
              if (bytes > largestList) {
                throw new LoadException(
                    ErrorCode.LIMIT_EXCEEDED,
                    column + ": a list is larger than half of --memory; raise --memory");
              }
            }
            target.endValue(to, size);
            if (isMap) {
              StoredValues.requireDistinctKeys(target, to);
            }
            return bytes;
          };
        });
  }

  private Decoder struct(FieldVector source) {
    List<FieldVector> children = source.getChildrenFromFields();
    if (children.isEmpty()) {
      throw unsupported("a struct without members");
    }
    List<Decoder> members = children.stream().map(this::of).toList();
    return new Decoder(
        DataType.struct(
            IntStream.range(0, members.size())
                .mapToObj(
                    i ->
                        Column.of(
                            IpcSchema.name(children.get(i).getField()), members.get(i).type()))
                .toList()),
        vector -> {
          List<FieldVector> targets = vector.getChildrenFromFields();
          Decoder.Copier[] copiers = new Decoder.Copier[members.size()];
          Arrays.setAll(copiers, i -> members.get(i).into().apply(targets.get(i)));
          return (from, to) -> {
            ((StructVector) vector).setIndexDefined(to);
            long bytes = 0;
            for (Decoder.Copier copier : copiers) {
              bytes += copier.copy(from, to);
            }
            return bytes;
          };
        });
  }

  private LoadException unsupported(String what) {
    return new LoadException(
        ErrorCode.UNSUPPORTED_TYPE,
        "%s: %s cannot be read from Arrow; cast the column to another type before writing it"
            .formatted(column, what));
  }
}
