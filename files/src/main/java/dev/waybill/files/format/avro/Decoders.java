package dev.waybill.files.format.avro;

import static java.util.stream.Collectors.toSet;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.Texts;
import dev.waybill.api.type.Column;
import dev.waybill.api.type.CommonType;
import dev.waybill.api.type.DataType;
import dev.waybill.files.format.StoredValues;
import dev.waybill.files.format.StoredValues.Misfit;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VarCharVector;
import org.apache.arrow.vector.complex.ListVector;
import org.apache.arrow.vector.complex.StructVector;
import org.apache.avro.Schema;

/** Chooses the decoders for a file's columns, and for what is nested in them. */
final class Decoders {
  private static final int DEEPEST = 64;

  /** A record may be named many times in the next, so a short schema can have billions. */
  private static final int MOST_FIELDS = 100_000;

  /** A column or a struct's member. */
  record Named(String name, Decoder decoder) {
    Column column() {
      return Column.of(name, decoder.type());
    }
  }

  private final String file;
  private final List<String> notices;
  private final Set<String> openRecords = new HashSet<>();
  private String column = "";
  private int depth;
  private int fields;

  Decoders(String file, List<String> notices) {
    this.file = file;
    this.notices = notices;
  }

  /** A record's fields. Any other schema makes one column. */
  List<Named> columns(Schema schema) {
    if (schema.getType() != Schema.Type.RECORD || schema.getFields().isEmpty()) {
      return List.of(column("value", schema));
    }
    openRecords.add(schema.getFullName());
    return schema.getFields().stream().map(field -> column(field.name(), field.schema())).toList();
  }

  private Named column(String name, Schema schema) {
    column = Texts.printable(file) + ", column " + Texts.quote(name);
    return new Named(name, of(schema));
  }

  private Decoder of(Schema schema) {
    if (++depth > DEEPEST || ++fields > MOST_FIELDS) {
      throw new LoadException(
          ErrorCode.LIMIT_EXCEEDED,
          "%s: values are nested more than %s deep, or have more than %s fields; write the column as JSON"
              .formatted(column, DEEPEST, MOST_FIELDS));
    }
    Decoder decoder =
        switch (schema.getType()) {
          case NULL -> new Decoder(CommonType.ONLY_NULL, vector -> (input, position) -> {});
          case BOOLEAN -> ScalarDecoders.bool();
          case INT, LONG -> ScalarDecoders.integer(schema);
          case FLOAT -> ScalarDecoders.singlePrecision();
          case DOUBLE -> ScalarDecoders.doublePrecision();
          case STRING -> ScalarDecoders.string(schema);
          case ENUM -> ScalarDecoders.symbol(schema);
          case BYTES, FIXED -> binary(schema);
          case ARRAY -> array(of(schema.getElementType()));
          case MAP -> map(of(schema.getValueType()));
          case RECORD -> record(schema);
          case UNION -> union(schema.getTypes());
        };
    depth--;
    return decoder;
  }

  private Decoder binary(Schema schema) {
    Decoder decoder = BinaryDecoders.of(schema);
    String notice = StoredValues.decimalsAsText(column);
    if (decoder.type().equals(DataType.VARCHAR) && !notices.contains(notice)) {
      notices.add(notice);
    }
    return decoder;
  }

  private static Decoder array(Decoder element) {
    long width = Decoder.width(element.type());
    return new Decoder(
        DataType.list(element.type()),
        vector -> {
          ListVector list = (ListVector) vector;
          return items(list, element.into().apply(list.getDataVector()), width);
        });
  }

  private static Decoder map(Decoder value) {
    long width = Long.BYTES + Decoder.width(value.type());
    return new Decoder(
        DataType.map(DataType.VARCHAR, value.type()),
        vector -> {
          StructVector entries = (StructVector) ((ListVector) vector).getDataVector();
          List<FieldVector> members = entries.getChildrenFromFields();
          Decoder.Reader values = value.into().apply(members.get(1));
          Decoder.Reader map =
              items(
                  (ListVector) vector,
                  (input, position) -> {
                    entries.setIndexDefined(position);
                    ScalarDecoders.readText((VarCharVector) members.get(0), input, position);
                    values.read(input, position);
                  },
                  width);
          return (input, position) -> {
            map.read(input, position);
            try {
              if (input.misfit() == null) {
                StoredValues.requireDistinctKeys((ListVector) vector, position);
              }
            } catch (Misfit e) {
              input.refuse(e);
            }
          };
        });
  }

  /** Arrays and maps are stored alike: in runs, each after its count. */
  private static Decoder.Reader items(ListVector list, Decoder.Reader item, long width) {
    return (input, position) -> {
      int offset = list.startNewValue(position);
      int size = 0;
      for (long count = input.decoder().readArrayStart();
          count > 0;
          count = input.decoder().arrayNext()) {
        input.charge(count, width);
        for (long i = 0; i < count; i++) {
          item.read(input, offset + size++);
        }
      }
      list.endValue(position, size);
    };
  }

  private Decoder record(Schema schema) {
    String name = schema.getFullName();
    if (schema.getFields().isEmpty()) {
      throw unsupported("the record %s has no fields".formatted(Texts.quote(name)));
    }
    if (!openRecords.add(name)) {
      throw unsupported("the record %s holds itself".formatted(Texts.quote(name)));
    }
    List<Named> members =
        schema.getFields().stream()
            .map(field -> new Named(field.name(), of(field.schema())))
            .toList();
    openRecords.remove(name);
    return new Decoder(
        DataType.struct(members.stream().map(Named::column).toList()),
        vector -> {
          Decoder.Reader[] readers = readers(members, vector.getChildrenFromFields());
          return (input, position) -> {
            ((StructVector) vector).setIndexDefined(position);
            for (Decoder.Reader reader : readers) {
              reader.read(input, position);
            }
          };
        });
  }

  static Decoder.Reader[] readers(List<Named> decoders, List<FieldVector> vectors) {
    Decoder.Reader[] readers = new Decoder.Reader[decoders.size()];
    Arrays.setAll(readers, i -> decoders.get(i).decoder().into().apply(vectors.get(i)));
    return readers;
  }

  /** Branches of different kinds become the members of a struct, all but one of them NULL. */
  private Decoder union(List<Schema> branches) {
    List<Schema> valued =
        branches.stream().filter(branch -> branch.getType() != Schema.Type.NULL).toList();
    if (valued.isEmpty()) {
      return choice(branches, CommonType.ONLY_NULL, vector -> new Decoder.Reader[0]);
    }
    List<Named> decoders =
        valued.stream().map(branch -> new Named(branch.getName(), of(branch))).toList();
    Set<DataType> types = decoders.stream().map(each -> each.decoder().type()).collect(toSet());
    if (valued.size() == 1) {
      return choice(
          branches, types.iterator().next(), vector -> readers(decoders, List.of(vector)));
    }
    if (valued.size() == 2 && types.equals(Set.of(DataType.INTEGER, DataType.BIGINT))) {
      // Both are stored in the same way.
      Named wide = new Named("", ScalarDecoders.integer(Schema.create(Schema.Type.LONG)));
      return choice(
          branches,
          DataType.BIGINT,
          vector -> readers(List.of(wide, wide), List.of(vector, vector)));
    }
    return choice(
        branches,
        DataType.struct(decoders.stream().map(Named::column).toList()),
        vector ->
            Arrays.stream(readers(decoders, vector.getChildrenFromFields()))
                .<Decoder.Reader>map(
                    member ->
                        (input, position) -> {
                          ((StructVector) vector).setIndexDefined(position);
                          member.read(input, position);
                        })
                .toArray(Decoder.Reader[]::new));
  }

  /**
   * @param valued makes a reader for each branch but the null
   */
  private static Decoder choice(
      List<Schema> branches, DataType type, Function<FieldVector, Decoder.Reader[]> valued) {
    int ofNull = branches.stream().map(Schema::getType).toList().indexOf(Schema.Type.NULL);
    int count = branches.size();
    return new Decoder(
        type,
        vector -> {
          Decoder.Reader[] readers = valued.apply(vector);
          return (input, position) -> {
            int branch = input.readChoice(count);
            if (branch != ofNull) {
              readers[ofNull >= 0 && branch > ofNull ? branch - 1 : branch].read(input, position);
            }
          };
        });
  }

  private LoadException unsupported(String what) {
    return new LoadException(
        ErrorCode.UNSUPPORTED_TYPE,
        "%s: %s, which no column's type can; write the column as JSON text, or leave it out of the file"
            .formatted(column, what));
  }
}
