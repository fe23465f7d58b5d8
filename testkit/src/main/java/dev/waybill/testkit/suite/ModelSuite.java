package dev.waybill.testkit.suite;

import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.Load;
import dev.waybill.api.Ability;
import dev.waybill.api.ErrorCode;
import dev.waybill.api.MergeCounts;
import dev.waybill.api.Mode;
import dev.waybill.api.TableReport;
import dev.waybill.api.Waybill;
import dev.waybill.api.type.DataType;
import dev.waybill.testkit.Route;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Random;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

/**
 * Random loads in all modes, against a map in memory. The seed is fixed, so every target gets the
 * same loads; {@code -Dmodel.seed} tries others.
 */
abstract class ModelSuite extends TargetSuite {
  private static final int LOADS = 14;
  private static final int ROWS = 6;
  private static final List<String> TEXTS = List.of("a", "A", "it's", "ü", "b c");
  private static final String NULL = "null";

  ModelSuite(TargetConformance system, Route route) {
    super(system, route);
  }

  /** A column that is not among the values is absent. */
  private record Row(int id, int version, Map<String, String> values) {}

  private final Random random = new Random(Long.getLong("model.seed", 16));
  private final NavigableMap<Integer, Row> model = new TreeMap<>();
  private final List<String> columns = new ArrayList<>(List.of("a", "b"));
  private int nextId = 1;

  @Test
  void randomLoadsLeaveWhatTheModelHolds() throws IOException {
    List<Row> first = newRows();
    load(Mode.CREATE, first, 0).run();
    add(Mode.CREATE, first);
    for (int number = 1; number <= LOADS; number++) {
      Mode mode = pick(List.of(Mode.APPEND, Mode.REPLACE, Mode.MERGE, Mode.MERGE, Mode.MERGE));
      if ((mode == Mode.MERGE && !can(Ability.MERGE))
          || (mode == Mode.APPEND && !can(Ability.HISTORY))) {
        mode = Mode.REPLACE;
      }
      step(mode, number);
      assertThat(stored()).as("after load %s, a %s", number, mode.label()).isEqualTo(expected());
    }
  }

  private void step(Mode mode, int number) throws IOException {
    boolean fails = random.nextInt(5) == 0;
    boolean evolves = number % 7 == 0 && !fails && can(Ability.EVOLVE);
    if (evolves) {
      columns.add("c" + number);
    }
    List<Row> rows = mode == Mode.MERGE ? changes() : newRows();
    Load load = load(mode, rows, number);
    boolean byVersion = mode == Mode.MERGE && random.nextBoolean();
    if (byVersion) {
      load.cursor("ver").lookback("100").cursorName("night " + number);
    }
    if (evolves) {
      load.evolve();
    }
    if (random.nextBoolean() && can(Ability.RESUME) && !fails) {
      load.resume();
    }
    if (random.nextBoolean()) {
      load.verifyValues();
    }
    if (fails) {
      assertThat(refusal(load.check("count(*) = 0")).code()).isEqualTo(ErrorCode.CHECK_FAILED);
      return;
    }
    boolean repeats = random.nextInt(3) == 0 && can(Ability.HISTORY);
    TableReport report = (repeats ? load.loadId("night " + number) : load).run().tables().get(0);
    if (mode == Mode.MERGE) {
      assertThat(report.merged()).as("load %s", number).isEqualTo(merge(rows, byVersion));
    } else {
      add(mode, rows);
    }
    if (repeats) {
      assertThat(load.run().status()).isEqualTo(Waybill.Status.ALREADY_LOADED);
    }
  }

  private void add(Mode mode, List<Row> rows) {
    if (mode == Mode.REPLACE) {
      model.clear();
    }
    rows.forEach(row -> model.put(row.id(), row));
  }

  private MergeCounts merge(List<Row> rows, boolean byVersion) {
    int inserted = 0;
    int updated = 0;
    for (Row row : rows) {
      Row old = model.get(row.id());
      if (old == null) {
        inserted++;
        model.put(row.id(), row);
      } else if (!byVersion || row.version() >= old.version()) {
        Map<String, String> values = new HashMap<>(old.values());
        values.putAll(row.values());
        Row merged = new Row(row.id(), row.version(), values);
        updated += spell(merged).equals(spell(old)) ? 0 : 1;
        model.put(row.id(), merged);
      }
    }
    return new MergeCounts(inserted, updated, rows.size() - inserted - updated);
  }

  private List<Row> newRows() {
    return IntStream.range(0, ROWS).mapToObj(i -> row(nextId++, i == 0)).toList();
  }

  /** A new row, and others for some of the stored keys. */
  private List<Row> changes() {
    List<Row> rows = new ArrayList<>(List.of(row(nextId++, true)));
    model.keySet().stream()
        .filter(id -> random.nextBoolean())
        .forEach(id -> rows.add(row(id, false)));
    return rows;
  }

  /** A whole row has text in every column, which gives a new column its type. */
  private Row row(int id, boolean whole) {
    Map<String, String> values = new TreeMap<>();
    for (String column : columns) {
      int kind = whole ? 2 : random.nextInt(4);
      if (kind > 0) {
        values.put(column, kind == 1 ? NULL : pick(TEXTS));
      }
    }
    return new Row(id, random.nextInt(3), values);
  }

  private <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  /** Spreads the rows over two files. */
  private Load load(Mode mode, List<Row> rows, int number) throws IOException {
    Path files = Files.createDirectory(folder.resolve("load" + number));
    for (Row row : rows) {
      StringJoiner json =
          new StringJoiner(",", "{", "}\n")
              .add("\"id\":" + row.id())
              .add("\"ver\":" + row.version());
      row.values()
          .forEach(
              (column, value) ->
                  json.add(
                      "\"%s\":%s"
                          .formatted(column, value.equals(NULL) ? NULL : '"' + value + '"')));
      Files.writeString(
          files.resolve(row.id() % 2 + ".jsonl"),
          json.toString(),
          StandardOpenOption.CREATE,
          StandardOpenOption.APPEND);
    }
    Load load = route().from(files).to(target().location()).table("t").mode(mode).jobs(2);
    return mode == Mode.MERGE ? load.key("id") : load;
  }

  private List<String> spell(Row row) {
    List<String> values =
        new ArrayList<>(List.of(Integer.toString(row.id()), Integer.toString(row.version())));
    columns.forEach(column -> values.add(row.values().getOrDefault(column, NULL)));
    return values;
  }

  private List<List<String>> expected() {
    return model.values().stream().map(this::spell).toList();
  }

  private List<List<String>> stored() {
    List<List<@Nullable String>> byColumn = new ArrayList<>();
    Stream.of("id", "ver")
        .forEach(column -> byColumn.add(target().values(TABLE, column, DataType.BIGINT)));
    columns.forEach(column -> byColumn.add(target().values(TABLE, column, DataType.VARCHAR)));
    return IntStream.range(0, byColumn.get(0).size())
        .mapToObj(
            row ->
                byColumn.stream().map(column -> requireNonNullElse(column.get(row), NULL)).toList())
        .toList();
  }
}
