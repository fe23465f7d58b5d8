package dev.waybill.kit.sql.schema;

import static java.util.Objects.requireNonNull;

import dev.waybill.api.TableName;
import dev.waybill.api.schema.TableSchema;
import dev.waybill.api.schema.TableSchema.Field;
import dev.waybill.api.schema.TableSchema.Identity;
import dev.waybill.api.schema.TableSchema.Index;
import dev.waybill.api.schema.TableSchema.Reference;
import dev.waybill.api.target.MigrationRequest;
import dev.waybill.api.type.DataType;
import dev.waybill.api.type.TypeKind;
import dev.waybill.api.type.UniqueNames;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Decides which values each column of a migration is to hold. */
final class ColumnTypes {

  private static final Pattern ANY_NUMBER = Pattern.compile("(?i)number|numeric|decimal");

  /** For such a column whose values are whole so far. An integer would round those to come. */
  private static final DataType WITH_FRACTION = DataType.decimal(38, 9);

  private final MigrationRequest request;
  private final SourceObjects source;
  private final TargetNames names;
  private final boolean sameSystem;
  private final Map<List<String>, TableName> enums = new HashMap<>();

  ColumnTypes(
      MigrationRequest request, SourceObjects source, TargetNames names, boolean sameSystem) {
    this.request = request;
    this.source = source;
    this.names = names;
    this.sameSystem = sameSystem;
  }

  /**
   * @param read the type in which the column's values are read
   */
  WantedColumn wanted(TableSchema table, Field field, DataType read) {
    boolean retyped = request.retyped().contains(UniqueNames.fold(field.name()));
    DataType type =
        retyped
            ? read
            : counts(table, field) && isWideInteger(read)
                ? DataType.BIGINT
                : narrowed(read, field.declared());
    boolean isKey =
        Stream.concat(
                table.indexes().stream()
                    .filter(index -> index.kind() != Index.Kind.INDEX)
                    .map(Index::columns),
                table.references().stream().map(Reference::columns))
            .flatMap(List::stream)
            .anyMatch(field.name()::equalsIgnoreCase);
    boolean isAnyNumber =
        !retyped
            && !isKey
            && !counts(table, field)
            && read.kind().isNumber()
            && ANY_NUMBER.matcher(field.typeName()).matches();
    if (isAnyNumber && read.kind().isInteger() && WITH_FRACTION.holds(read)) {
      type = WITH_FRACTION;
    }
    DataType labelled = type.kind() == TypeKind.LIST ? type.element() : type;
    return new WantedColumn(
        type,
        retyped || field.typeName().contains("("),
        isAnyNumber,
        sameSystem && !retyped ? field.typeName() : null,
        labelled.kind() == TypeKind.ENUM ? enumName(table, field, labelled.labels()) : null,
        isKey);
  }

  /** The declared type, unless the values have turned out to be of another. */
  private static DataType narrowed(DataType read, @Nullable DataType declared) {
    boolean agrees =
        declared != null
            && (declared.kind() == read.kind()
                || (declared.kind() == TypeKind.ENUM && read.kind() == TypeKind.VARCHAR)
                || (declared.kind() == TypeKind.BOOLEAN && read.kind().isInteger()));
    return agrees ? requireNonNull(declared) : read;
  }

  private static boolean isWideInteger(DataType type) {
    return type.kind() == TypeKind.UBIGINT
        || (type.kind() == TypeKind.DECIMAL && type.scale() == 0);
  }

  /** Whether a column is an identity, or refers to one. No system counts in more than a BIGINT. */
  private boolean counts(TableSchema table, Field field) {
    for (Reference key : table.references()) {
      TableSchema parent = source.table(key.parent());
      int part = key.columns().indexOf(field.name());
      Field referred =
          parent == null || part < 0 || part >= key.parentColumns().size()
              ? null
              : parent.field(key.parentColumns().get(part));
      if (referred != null && referred.value() instanceof Identity) {
        return true;
      }
    }
    return field.value() instanceof Identity;
  }

  /** Columns with the same labels share a type, so that they can be compared. */
  private TableName enumName(TableSchema table, Field field, List<String> labels) {
    String own = field.typeName().matches("\\w+") ? field.typeName() : "";
    return enums.computeIfAbsent(labels, same -> names.beside(table, labels, own, field.name()));
  }
}
