package dev.waybill.engine.request;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toCollection;

import dev.waybill.api.TableName;
import dev.waybill.api.source.SourceTable;
import dev.waybill.api.target.Target;
import dev.waybill.api.type.Column;
import dev.waybill.api.type.UniqueNames;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * The names that a migration gives. Between systems they need no quotes, unless they are to be
 * kept.
 */
public final class Renaming {

  private final Target target;
  private final boolean makesPlain;
  private final boolean isVerbatim;

  public Renaming(LoadRequest request, Target target) {
    this.target = target;
    boolean migrates = request.has(LoadRequest.Flag.MIGRATE);
    boolean sameSystem = migrates && Connectors.areOneSystem(request.sources(), request.target());
    makesPlain = migrates && !sameSystem && !request.has(LoadRequest.Flag.KEEP_NAMES);
    isVerbatim = sameSystem && target.dialect() != null;
  }

  /** Whether tables keep their schemas and their exact names, as the source's own DDL has them. */
  public boolean isVerbatim() {
    return isVerbatim;
  }

  public String of(String name) {
    return makesPlain ? target.plainName(name) : name;
  }

  /** The name of each table. One that needs no change goes before one that comes to equal it. */
  public List<TableName> tables(List<SourceTable> sources) {
    List<TableName> own =
        sources.stream()
            .map(SourceTable::name)
            .map(
                name ->
                    new TableName(
                        name.inDefaultSchema() && !isVerbatim ? null : name.schema(),
                        requireNonNull(name.table())))
            .toList();
    Set<TableName> taken =
        own.stream().filter(name -> name.equals(of(name))).collect(toCollection(HashSet::new));
    List<TableName> names = new ArrayList<>();
    for (TableName name : own) {
      TableName plain = of(name);
      TableName free = plain;
      for (int suffix = 2; !name.equals(plain) && !taken.add(free); suffix++) {
        free = new TableName(plain.schema(), plain.name() + "_" + suffix);
      }
      names.add(free);
    }
    return names;
  }

  private TableName of(TableName name) {
    return new TableName(name.schema() == null ? null : of(name.schema()), of(name.name()));
  }

  /** The name of each of a table's columns, by the source's. */
  public Map<String, String> columns(List<Column> columns) {
    List<String> own = columns.stream().map(Column::name).toList();
    List<String> names = makesPlain ? UniqueNames.of(own, this::of, target.maxNameBytes()) : own;
    Map<String, String> renamed = new LinkedHashMap<>();
    IntStream.range(0, own.size()).forEach(i -> renamed.put(own.get(i), names.get(i)));
    return renamed;
  }
}
