package dev.waybill.kit.sql.schema;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.TableName;
import dev.waybill.api.Texts;
import dev.waybill.api.schema.DatabaseSchema;
import dev.waybill.api.schema.DatabaseSchema.Sequence;
import dev.waybill.api.schema.DatabaseSchema.StoredQuery;
import dev.waybill.api.schema.TableSchema;
import dev.waybill.api.schema.TableSchema.Check;
import dev.waybill.api.schema.TableSchema.Field;
import dev.waybill.api.schema.TableSchema.Identity;
import dev.waybill.api.schema.TableSchema.Index;
import dev.waybill.api.schema.TableSchema.Reference;
import dev.waybill.api.target.MigrationRequest;
import dev.waybill.api.type.UniqueNames;
import dev.waybill.kit.sql.translate.UntranslatableException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** The target's name for each object of a migration. The same schema always gets the same names. */
final class TargetNames {

  private final MigrationRequest request;
  private final DdlDialect dialect;
  private final Map<TableName, TableName> relations = new HashMap<>();
  private final Map<TableName, Map<String, String>> columns = new HashMap<>();
  private final Map<TableName, Map<String, Field>> fields = new HashMap<>();
  private final Map<Object, String> given = new HashMap<>();
  private final Set<TableName> taken = new HashSet<>();
  private final Set<TableName> takenByConstraints = new HashSet<>();

  TargetNames(MigrationRequest request, DdlDialect dialect) {
    this.request = request;
    this.dialect = dialect;
    DatabaseSchema schema = request.schema();
    relations.putAll(request.names());
    relations.values().forEach(name -> taken.add(folded(name, name.name())));
    Stream.concat(
            schema.views().stream().map(StoredQuery::name),
            schema.sequences().stream().map(Sequence::name))
        .forEach(name -> relations.put(name, claim(moved(name))));
    for (TableSchema table : schema.tables()) {
      List<String> own = table.fields().stream().map(Field::name).toList();
      List<String> fitted =
          UniqueNames.of(UniqueNames.of(own), request.naming(), dialect.maxNameBytes());
      for (int i = 0; i < own.size(); i++) {
        columns
            .computeIfAbsent(table.name(), any -> new HashMap<>())
            .put(own.get(i), fitted.get(i));
        fields
            .computeIfAbsent(table.name(), any -> new HashMap<>())
            .put(fitted.get(i), table.fields().get(i));
      }
    }
  }

  private TableName moved(TableName name) {
    String schema = name.schema();
    boolean isDefault = schema == null || schema.equals(request.schema().defaultSchema());
    return dialect.localName(
        new TableName(isDefault ? null : of(requireNonNull(schema)), of(name.name())));
  }

  private TableName claim(TableName wanted) {
    return new TableName(wanted.schema(), free(taken, wanted, wanted.name(), wanted.name()));
  }

  private static TableName folded(TableName beside, String name) {
    return new TableName(beside.schema(), UniqueNames.fold(name));
  }

  private String free(Set<TableName> used, TableName beside, String wanted, String otherwise) {
    String name = fit(wanted);
    for (int attempt = 1; !used.add(folded(beside, name)); attempt++) {
      name = fit(attempt == 1 ? otherwise : otherwise + "_" + attempt);
    }
    return name;
  }

  private String fit(String name) {
    return UniqueNames.of(List.of(name), dialect.maxNameBytes()).get(0);
  }

  /** For a name that need not differ from others. */
  String of(String name) {
    return fit(request.naming().apply(name));
  }

  /** For a table, a view or a sequence. */
  TableName of(TableName source) {
    return requireNonNull(relations.get(source));
  }

  /** For a column, in any letter case. */
  String column(TableSchema table, String name) {
    Field field = table.field(name);
    if (field == null) {
      throw new UntranslatableException(
          "table %s has no column %s".formatted(table.name(), Texts.quote(name)));
    }
    return requireNonNull(requireNonNull(columns.get(table.name())).get(field.name()));
  }

  /** The column that has got a name. */
  Field field(TableSchema table, String targetName) {
    Field field = requireNonNull(fields.get(table.name())).get(targetName);
    if (field == null) {
      throw new LoadException(
          ErrorCode.SOURCE_FAILED,
          "table %s has gained the column %s since its definition was read; migrate again while nothing alters it"
              .formatted(table.name(), Texts.quote(targetName)));
    }
    return field;
  }

  /**
   * For an index. Where names are each table's own, one that is taken gets the table's in front.
   */
  String of(TableSchema table, Index index) {
    boolean isPrimary = index.kind() == Index.Kind.PRIMARY_KEY;
    String own = isPrimary && index.name().equals("PRIMARY") ? "" : index.name();
    String otherwise =
        isPrimary
            ? "pkey"
            : String.join("_", index.columns()) + (index.isConstraint() ? "_key" : "_idx");
    return within(taken, table, index, own, otherwise);
  }

  String of(TableSchema table, Reference key) {
    return within(
        takenByConstraints, table, key, key.name(), String.join("_", key.columns()) + "_fkey");
  }

  String of(TableSchema table, Check check) {
    return within(takenByConstraints, table, check, check.name(), "check");
  }

  Identity of(TableSchema table, Field field, Identity identity) {
    String own = requireNonNullElse(identity.sequence(), "");
    return identity.with(
        identity.next(), within(taken, table, field.name(), own, field.name() + "_seq"));
  }

  /** For what the target makes for a table, such as a partition or a type. */
  TableName beside(TableSchema table, Object subject, String own, String otherwise) {
    return new TableName(of(table.name()).schema(), within(taken, table, subject, own, otherwise));
  }

  private String within(
      Set<TableName> used, TableSchema table, Object subject, String own, String otherwise) {
    TableName target = of(table.name());
    String prefixed = of(target.name() + "_" + (own.isEmpty() ? otherwise : own));
    return given.computeIfAbsent(
        List.of(table.name(), subject),
        key -> free(used, target, own.isEmpty() ? prefixed : of(own), prefixed));
  }
}
