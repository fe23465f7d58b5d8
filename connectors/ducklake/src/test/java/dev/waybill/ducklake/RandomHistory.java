package dev.waybill.ducklake;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.Load;
import dev.waybill.api.Mode;
import dev.waybill.api.options.LakeOptions;
import dev.waybill.api.options.OutputOptions;
import dev.waybill.kit.file.upkeep.UpkeepOptions;
import dev.waybill.testkit.Judge;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.LongFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Seeded changes of one table, by Waybill and perhaps the extension, beside a model of its rows.
 */
final class RandomHistory {
  private static final List<List<String>> KEYS =
      List.of(List.of(), List.of("bucket(3, id)"), List.of("year(a)", "year(b)"), List.of("tag"));

  private final TestLake lake;
  private final Lake commands;
  private final @Nullable Extension extension;
  private final Random random;
  private final List<String> steps = new ArrayList<>();

  /** Each row's value, by its key, at each snapshot. */
  private final NavigableMap<Long, Map<Integer, Integer>> snapshots = new TreeMap<>();

  private final Set<Long> ours = new HashSet<>();
  private Map<Integer, Integer> rows = new TreeMap<>();
  private int nextId;
  private String addedColumns = "";

  RandomHistory(TestLake lake, @Nullable Extension extension, long seed) {
    this.lake = lake;
    this.extension = extension;
    commands = Lake.at(lake.location());
    random = new Random(seed);
  }

  void run(int count) {
    Load first = load(newIds(40), Mode.CREATE);
    List<String> keys = KEYS.get(random.nextInt(KEYS.size()));
    first.outputOptions(new OutputOptions(keys, null, null)).run();
    note("create " + keys);
    for (int i = 0; i < count; i++) {
      if (extension != null && random.nextInt(5) < 2) {
        note(theirStep(extension));
      } else {
        long before = snapshots.lastKey();
        note(ourStep());
        ours.addAll(snapshots.tailMap(before, false).keySet());
      }
      if (i % 8 == 7) {
        check();
      }
    }
    check();
  }

  private void note(String step) {
    List<Long> ids = lake.snapshots();
    long latest = ids.get(ids.size() - 1);
    steps.add(latest + ": " + step);
    long known = snapshots.isEmpty() ? latest - 1 : snapshots.lastKey();
    ids.stream().filter(id -> id > known).forEach(id -> snapshots.put(id, new TreeMap<>(rows)));
    snapshots.keySet().retainAll(ids);
  }

  /** A few, which are inlined, or more. */
  private int size() {
    return random.nextBoolean() ? 1 + random.nextInt(4) : 12 + random.nextInt(30);
  }

  private List<Integer> newIds(int count) {
    return IntStream.range(0, count).mapToObj(i -> nextId++).toList();
  }

  private List<Integer> someIds() {
    int from = random.nextInt(nextId);
    return IntStream.range(from, Math.min(nextId, from + size())).boxed().toList();
  }

  /** Gives the model these rows, and selects them. */
  private String put(List<Integer> ids) {
    ids.forEach(id -> rows.put(id, steps.size()));
    return "SELECT id, %s AS v, make_date(2030 + id %% 2, 1, 1) AS a, DATE '2031-05-06' AS b, ['NULL', 'a b/c.', NULL][id %% 3 + 1] AS tag%s FROM unnest(%s::INTEGER[]) AS ids(id)"
        .formatted(steps.size(), addedColumns, ids);
  }

  private Load load(List<Integer> ids, Mode mode) {
    return Load.query(put(ids)).to(lake.location()).table("t").mode(mode).jobs(1);
  }

  private String ourStep() {
    int choice = random.nextInt(20);
    if (choice < 7) {
      List<Integer> ids = new ArrayList<>(someIds());
      ids.addAll(newIds(random.nextInt(2)));
      load(ids, Mode.MERGE).key("id").run();
      return "merge " + ids;
    }
    if (choice < 10) {
      return "append " + load(newIds(size()), Mode.APPEND).run().rowsLoaded();
    }
    if (choice < 12) {
      List<Integer> ids = someIds();
      ids.forEach(rows::remove);
      load(ids.subList(0, 1), Mode.REPLACE)
          .replaceWhere("id BETWEEN %s AND %s".formatted(ids.get(0), ids.get(ids.size() - 1)))
          .run();
      return "replace " + ids;
    }
    switch (choice) {
      case 12 -> {
        rows.clear();
        load(someIds(), Mode.REPLACE).run();
        return "replace all";
      }
      case 13 -> {
        // A table whose columns have changed since would be made anew.
        long past =
            addedColumns.isEmpty()
                ? List.copyOf(snapshots.keySet()).get(random.nextInt(snapshots.size()))
                : snapshots.lastKey();
        rows = new TreeMap<>(requireNonNull(snapshots.get(past)));
        Lake.at(lake.location())
            .options(new LakeOptions(null, null, null, "" + past))
            .restore(List.of());
        return "restore " + past;
      }
      case 14 -> {
        List<String> keys = KEYS.get(random.nextInt(KEYS.size()));
        commands.partition(List.of("t"), keys);
        return "partition " + keys;
      }
      case 15 -> {
        addedColumns += ", 7 AS c" + steps.size();
        load(newIds(size()), Mode.APPEND).evolve().run();
        return "add a column";
      }
      case 16 -> {
        Lake.Snapshot kept = commands.snapshots().get(random.nextInt(snapshots.size()));
        commands.maintain(
            UpkeepOptions.DEFAULT.withOlderThan(Duration.between(kept.time(), Instant.now())));
        return "maintain from " + kept.id();
      }
      default -> {
        commands.compact(UpkeepOptions.DEFAULT);
        commands.cleanup(UpkeepOptions.DEFAULT.withOlderThan(Duration.ZERO));
        return "compact and clean up";
      }
    }
  }

  private String theirStep(Extension theirs) {
    List<Integer> ids = someIds();
    String chosen = " WHERE id BETWEEN %s AND %s".formatted(ids.get(0), ids.get(ids.size() - 1));
    String sql =
        switch (random.nextInt(10)) {
          case 0, 1 -> "INSERT INTO t " + put(newIds(size()));
          case 2, 3 -> {
            ids.forEach(rows::remove);
            yield "DELETE FROM t" + chosen;
          }
          case 4 -> {
            ids.forEach(id -> rows.replace(id, steps.size()));
            yield "UPDATE t SET v = " + steps.size() + chosen;
          }
          case 5 -> "CALL ducklake_flush_inlined_data('lake')";
          case 6 -> "CALL ducklake_rewrite_data_files('lake', delete_threshold => 0.2)";
          case 7 ->
              "CALL ducklake_expire_snapshots('lake', versions => [%s]); CALL ducklake_cleanup_old_files('lake', cleanup_all => true)"
                  .formatted(snapshots.firstKey());
          default -> "CHECKPOINT";
        };
    theirs.run(sql);
    return sql.startsWith("INSERT") ? "INSERT up to " + nextId : sql;
  }

  private void check() {
    String history = String.join("\n", steps);
    List<String> expected = new ArrayList<>();
    snapshots.forEach(
        (snapshot, values) ->
            values.forEach((id, v) -> expected.add(snapshot + "|" + id + "|" + v)));
    String all = everySnapshot(snapshot -> "t AT (VERSION => %s)".formatted(snapshot));
    requireSame(lake.select(all), expected, "Waybill");
    requireSame(
        Judge.query(
            "SELECT concat_ws('|', *COLUMNS(*)) FROM (%s)"
                .formatted(
                    everySnapshot(snapshot -> "(" + lake.reader().rowsAt("t", snapshot) + ")"))),
        expected,
        "plain SQL");
    checkChanges(history);
    if (extension == null) {
      CatalogRules.check(lake);
      return;
    }
    // Its own rewrite narrows a table's statistics, which it then trusts for earlier snapshots too.
    requireSame(
        extension.run("SET disabled_optimizers = 'statistics_propagation'; " + all),
        expected,
        "the extension");
    // It shows the rows that a rewrite moves as updates, and mislabels some of its own deletes.
    String changes =
        commands.snapshots().stream()
            .filter(
                snapshot ->
                    snapshots.containsKey(snapshot.id() - 1) && ours.contains(snapshot.id()))
            .filter(snapshot -> !snapshot.changes().contains("rewrite_delete"))
            .map(
                snapshot ->
                    "SELECT snapshot_id, rowid, change_type, id, v FROM table_changes('t', %1$s, %1$s)"
                        .formatted(snapshot.id()))
            .collect(joining(" UNION ALL "));
    if (!changes.isEmpty()) {
      requireSame(
          extension.run("SET disabled_optimizers = 'statistics_propagation'; " + changes),
          lake.select(changes),
          "the extension's changes");
    }
    List<Integer> ids = someIds();
    assertThat(
            extension.run(
                ids.stream().map(id -> "SELECT id FROM t WHERE id = " + id).collect(joining(";"))))
        .as(history)
        .isEqualTo(ids.stream().filter(rows::containsKey).map(Object::toString).toList());
    assertThat(extension.run("SELECT count(*) FROM t; SELECT max(id) FROM t"))
        .as(history)
        .containsExactly(
            "" + rows.size(),
            rows.keySet().stream().max(Integer::compare).map(Object::toString).orElse("NULL"));
  }

  private void requireSame(List<@Nullable String> read, List<String> expected, String reader) {
    List<@Nullable String> extra = new ArrayList<>(read);
    List<String> missing = expected.stream().filter(row -> !extra.remove(row)).toList();
    assertThat(List.of(extra, missing))
        .as("extra and missing rows in %s after%n%s", reader, String.join("\n", steps))
        .allMatch(List::isEmpty);
  }

  private String everySnapshot(LongFunction<String> table) {
    return snapshots.keySet().stream()
        .map(snapshot -> "SELECT %s, id, v FROM %s".formatted(snapshot, table.apply(snapshot)))
        .collect(joining(" UNION ALL ", "", " ORDER BY 1, 2"));
  }

  /** The changes lead from the oldest snapshot to each later one. */
  private void checkChanges(String history) {
    Map<Integer, Integer> replayed = new TreeMap<>(snapshots.firstEntry().getValue());
    List<String[]> changes =
        lake
            .select(
                "SELECT snapshot_id, change_type, id, v %s ORDER BY change_type IN ('insert', 'update_postimage')"
                    .formatted(Lake.changes("t", "" + (snapshots.firstKey() + 1), null)))
            .stream()
            .map(change -> change.split("\\|", -1))
            .toList();
    snapshots
        .tailMap(snapshots.firstKey(), false)
        .forEach(
            (snapshot, values) -> {
              for (String[] change : changes) {
                if (change[0].equals(snapshot.toString())) {
                  Integer id = Integer.valueOf(change[2]);
                  Integer v = Integer.valueOf(change[3]);
                  boolean adds = Set.of("insert", "update_postimage").contains(change[1]);
                  assertThat(adds ? replayed.put(id, v) : replayed.remove(id))
                      .as("%s after%n%s", List.of(change), history)
                      .isEqualTo(adds ? null : v);
                }
              }
              assertThat(replayed).as("at %s of%n%s", snapshot, history).isEqualTo(values);
            });
  }
}
