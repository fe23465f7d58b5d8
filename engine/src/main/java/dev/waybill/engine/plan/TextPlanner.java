package dev.waybill.engine.plan;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.waybill.api.LoadContext;
import dev.waybill.api.LoadException;
import dev.waybill.api.Place;
import dev.waybill.api.concurrent.Closer;
import dev.waybill.api.source.ReadAccount;
import dev.waybill.api.source.ReadRequest;
import dev.waybill.api.source.ReadRequest.Evidence;
import dev.waybill.api.target.RemoteScan;
import dev.waybill.api.type.Column;
import dev.waybill.api.type.DataType;
import dev.waybill.engine.request.LoadRequest;
import dev.waybill.files.format.typing.ColumnParser;
import dev.waybill.files.format.typing.ColumnProfile;
import dev.waybill.files.format.typing.TypingRules;
import dev.waybill.files.format.typing.TypingRules.DecimalMark;
import dev.waybill.sql.BatchShape;
import dev.waybill.sql.DuckDb;
import dev.waybill.sql.DuckDbSql;
import dev.waybill.sql.JavaFunctions;
import dev.waybill.sql.SqlScan;
import dev.waybill.sql.convert.Conversions;
import dev.waybill.sql.convert.GuardedSelect;
import dev.waybill.sql.scan.ImportedScan;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/**
 * Plans a table's {@link TextParsers}. A first attempt looks at no value, which is enough for text
 * with one meaning. If a value needs the others, as {@code 01/02/2024} does, the load starts again,
 * and the text columns are then read once for their profiles.
 */
final class TextPlanner {
  private final PlannedTable table;
  private final LoadRequest request;
  private final Evidence evidence;
  private final LoadContext context;

  TextPlanner(PlannedTable table, LoadRequest request, Evidence evidence, LoadContext context) {
    this.table = table;
    this.request = request;
    this.evidence = evidence;
    this.context = context;
  }

  TextParsers plan() {
    Map<String, ColumnParser> declared = parsers(table.scanned(), table.declared(), null);
    return new TextParsers(declared, parsers(table.selected(), table.delivered(), declared));
  }

  /**
   * @param declared the parsers for the user's types; null if these are they
   */
  private Map<String, ColumnParser> parsers(
      BatchShape from, BatchShape to, @Nullable Map<String, ColumnParser> declared) {
    Map<String, ColumnProfile> profiles = new LinkedHashMap<>();
    for (int i = 0; i < from.columns().size(); i++) {
      Column column = from.columns().get(i);
      DataType type = to.columns().get(i).type();
      if (!column.type().equals(type) && ColumnParser.reads(column.type(), type)) {
        TypingRules rules =
            new TypingRules(
                request.fileOptions(), ReadRequest.DEFAULT, context.timeZone(), DecimalMark.POINT);
        profiles.put(column.name(), rules.profile(column.name(), type, declared == null));
      }
    }
    boolean rereads = request.rows() == null || request.rows().isRepeatable();
    if (!profiles.isEmpty()
        && rereads
        && evidence == Evidence.EVERYTHING
        && !(table.scan() instanceof RemoteScan)) {
      observe(profiles, declared);
    }
    Map<String, ColumnParser> parsers = new LinkedHashMap<>();
    for (Map.Entry<String, ColumnProfile> column : profiles.entrySet()) {
      Place source = rereads ? Place.somewhereIn(table.source().description()) : null;
      parsers.put(column.getKey(), new ColumnParser(column.getValue(), source));
    }
    return parsers;
  }

  private void observe(
      Map<String, ColumnProfile> profiles, @Nullable Map<String, ColumnParser> declared) {
    try (Closer closer = new Closer()) {
      DuckDb own = table.scan() instanceof SqlScan sql ? sql.connection() : null;
      DuckDb duckDb = own != null ? own : closer.add(DuckDb.of(context).duplicate());
      String rows = ImportedScan.of(table.scan()).open(duckDb, ReadAccount.NONE, closer);
      StringJoiner counts = new StringJoiner(", ", "SELECT ", " FROM ");
      profiles.forEach(
          (name, profile) ->
              counts.add(
                  "count(%s(CAST(%s AS VARCHAR)))"
                      .formatted(
                          JavaFunctions.texts(duckDb, texts -> observe(profile, texts)),
                          DuckDbSql.identifier(name))));
      duckDb.execute(
          counts + DuckDbSql.enclose(declared == null ? rows : selected(rows, declared, duckDb)));
    } catch (LoadException e) {
      if (table.scan() instanceof SqlScan sql) {
        sql.diagnose(e);
      }
      throw e;
    }
  }

  private static List<String> observe(ColumnProfile profile, List<String> texts) {
    synchronized (profile) {
      for (String text : texts) {
        byte[] bytes = text.getBytes(UTF_8);
        profile.observe(bytes, 0, bytes.length, 0);
      }
    }
    return texts;
  }

  private String selected(String scanned, Map<String, ColumnParser> declared, DuckDb duckDb) {
    GuardedSelect select =
        new GuardedSelect(table.scanned(), List.of(), Conversions.Purpose.DECLARED);
    for (int i = 0; i < table.scanned().columns().size(); i++) {
      Column column = table.scanned().columns().get(i);
      select.select(column, table.declared().columns().get(i), "", declared.get(column.name()));
    }
    String rows = select.over(scanned, duckDb, (origin, key, column, reason, rawText) -> {});
    rows = table.filter() == null ? rows : table.filter().over(rows, duckDb);
    return table.absent() == null ? rows : table.absent().over(rows);
  }
}
