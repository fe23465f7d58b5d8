package dev.waybill.jdbc.read;

import dev.waybill.api.LoadContext;
import dev.waybill.api.Location;
import dev.waybill.api.source.Scan;
import dev.waybill.api.source.Split;
import dev.waybill.api.source.TaskSplit;
import dev.waybill.api.source.TaskSplits;
import dev.waybill.api.type.Column;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * One range of a scan, for a cluster's task to read through a connection of its own.
 *
 * @param choices as {@link ResultShape} has them
 * @param range its name, as in {@code range 2}
 */
record JdbcSplit(
    SourceDialect.Factory dialects,
    Location location,
    String description,
    List<ResultColumn> described,
    List<Integer> choices,
    Set<Integer> provisional,
    int fetchSize,
    List<Column> columns,
    List<String> primaryKey,
    String range,
    String query,
    long weight)
    implements TaskSplit {
  static List<JdbcSplit> of(SourceDialect.Factory dialects, JdbcScan scan, List<String> queries) {
    Location location = scan.dialect().database().portableLocation();
    ResultShape shape = scan.shape();

    return IntStream.range(0, queries.size())
        .mapToObj(
            i ->
                new JdbcSplit(
                    dialects,
                    location,
                    scan.description(),
                    shape.described(),
                    shape.choices(),
                    shape.provisional(),
                    shape.fetchSize(),
                    scan.columns(),
                    scan.primaryKey(),
                    "range " + (i + 1),
                    queries.get(i),
                    scan.weight() / queries.size()))
        .toList();
  }

  @Override
  public Scan open(LoadContext context) {
    SourceDialect dialect = dialects.source(location, context);
    List<Decoding> decodings =
        IntStream.range(0, described.size())
            .mapToObj(i -> dialect.decodings(described.get(i)).get(choices.get(i)))
            .toList();
    return new JdbcScan(
        dialect,
        context.own(SourceSessions.joining(dialect)),
        description,
        new ResultShape(described, decodings, choices, provisional, fetchSize),
        columns,
        primaryKey,
        null,
        List.of(new Split(0, query, weight)),
        1,
        List.of(),
        List.of(),
        new NulledValues(1, " in " + range),
        (scan, readers) -> TaskSplits.into(List.of(this)));
  }
}
