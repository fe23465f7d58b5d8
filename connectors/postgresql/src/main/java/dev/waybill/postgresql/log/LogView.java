package dev.waybill.postgresql.log;

import dev.waybill.api.source.ReadRequest;
import dev.waybill.api.source.SourceName;
import dev.waybill.postgresql.source.PostgresSource;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One snapshot of the source, with what its catalog says of the tables and their publication. */
record LogView(
    PostgresSource source, Visibility seen, List<TableShape> tables, Publication publication) {
  static LogView of(PostgresSource source, String name) {
    return source.inSnapshot(
        session ->
            new LogView(
                source,
                Visibility.of(session),
                TableShape.of(session, source.loggableTables()),
                Publication.of(session, name)));
  }

  /** Whether a table has come into the publication since its position was stored. */
  boolean hasNewMembers(Map<SourceName, Position> stored) {
    return tables.stream()
        .anyMatch(
            table ->
                !publication.membership(table).isEmpty()
                    && storedCoverage(table, stored.get(table.table().name())) == null);
  }

  private Position.@Nullable Coverage storedCoverage(TableShape table, @Nullable Position stored) {
    return stored != null && stored.coverage().membership().equals(publication.membership(table))
        ? stored.coverage()
        : null;
  }

  /**
   * How far the log tells of a table from this snapshot on.
   *
   * @param newHorizon that of the tables which are new in the publication; null if none was taken
   */
  Position.Coverage coverage(
      TableShape table, @Nullable Position stored, @Nullable Long newHorizon) {
    Position.Coverage before = storedCoverage(table, stored);
    Long horizon = before != null ? Long.valueOf(before.horizon()) : newHorizon;
    return horizon == null || publication.membership(table).isEmpty()
        ? new Position.Coverage(table.definition(), "", 0)
        : new Position.Coverage(
            table.definition(),
            publication.membership(table),
            horizon <= seen.first() ? 0 : horizon);
  }

  /** Why the log does not tell all that has become of a table since a position; null if it does. */
  @Nullable String whyUntold(TableShape table, Position stored, ReadRequest read) {
    if (table.table().members().isEmpty()) {
      return "it is no plain table that this user may read whole";
    } else if (!table.isPublishable()) {
      return table.table().key().isEmpty()
          ? "it has no primary key"
          : "it is unlogged, or its replica identity is not its primary key";
    } else if (publication.membership(table).isEmpty()) {
      return "publication %s does not have all of it".formatted(publication.name());
    } else if (!stored.coverage().definition().equals(table.definition())) {
      return "its definition has changed";
    } else if (storedCoverage(table, stored) == null || stored.coverage().horizon() != 0) {
      return "it was published only lately";
    }
    return table.table().showsStoredValues(read)
        ? null
        : "--select or --where reads more than a row's own values";
  }
}
