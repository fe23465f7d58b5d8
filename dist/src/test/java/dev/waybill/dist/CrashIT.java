package dev.waybill.dist;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.api.Mode;
import dev.waybill.cli.testkit.Outcome;
import dev.waybill.testkit.PostgresServer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.stream.LongStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * Kills the real command at random moments. {@code -Dcrash.rounds} sets the rounds for each target,
 * of which eight cover every mode with and without {@code --resume}; {@code -Dcrash.seed} draws
 * other moments.
 */
@DisabledOnOs(OS.WINDOWS)
class CrashIT extends ShellTestBase {
  private static final int ROUNDS = Integer.getInteger("crash.rounds", 8);
  private static final long SEED = Long.getLong("crash.seed", 1);
  private static final List<Mode> MODES =
      List.of(Mode.CREATE, Mode.APPEND, Mode.REPLACE, Mode.MERGE);
  private static final int FILES = 8;
  private static final long FILE_ROWS = 4000;

  /** The old rows have the ids below this, and the new ones begin at half of it. */
  private static final long OLD_ROWS = 2000;

  private static final long FIRST_NEW = OLD_ROWS / 2;
  private static final long NEW_END = FIRST_NEW + FILES * FILE_ROWS;
  private static final String MISSING = "no table";
  private static final String SUMMARY =
      "concat_ws(' ', count(*), sum(id), count(*) FILTER (WHERE v = 'old'), count(DISTINCT id) FILTER (WHERE v = 'row ' || id))";

  enum Kind {
    DUCKDB,
    POSTGRESQL,
    DUCKLAKE
  }

  private Path input;

  @BeforeEach
  void writeFiles() throws Exception {
    input = Files.createDirectory(shell.work().resolve("in"));
    for (int file = 0; file < FILES; file++) {
      long first = FIRST_NEW + file * FILE_ROWS;
      Files.writeString(
          input.resolve(file + ".csv"),
          LongStream.range(first, first + FILE_ROWS)
              .mapToObj(id -> id + ",row " + id + "\n")
              .collect(joining("", "id,v\n\n0,too,long\n", "")));
    }
  }

  private CrashTarget open(Kind kind) {
    return switch (kind) {
      case DUCKDB -> new CrashTarget.DuckDb(target());
      case DUCKLAKE -> new CrashTarget.Lake(shell.work().resolve("lake"));
      case POSTGRESQL -> new CrashTarget.Postgres(PostgresServer.shared().newDatabase());
    };
  }

  @ParameterizedTest
  @EnumSource
  void aKilledLoadLeavesAllOrNothingAndTheNextOneFinishes(Kind kind) throws Exception {
    CrashTarget target = open(kind);
    Random random = new Random(SEED);
    Map<String, Integer> outcomes = new TreeMap<>();
    Map<Boolean, Long> spans = new HashMap<>();
    for (int round = 0; round < ROUNDS; round++) {

      Mode mode = MODES.get(round % MODES.size());
      boolean resumes = round / MODES.size() % 2 == 0;
      if (!spans.containsKey(resumes)) {
        spans.put(resumes, millisOfWork(target, resumes));
      }
      boolean named = random.nextInt(3) > 0;
      long delay = (long) (spans.getOrDefault(resumes, 0L) * Math.sqrt(random.nextDouble()));
      boolean rerunResumes = resumes && random.nextInt(4) > 0;
      String description =
          "seed %s, round %s: %s, resume %s then %s, load id %s, killed %s ms after planning"
              .formatted(SEED, round, mode, resumes, rerunResumes, named, delay);

      String before = reset(target, mode);
      Shell.Running load = startAndPlan(command(target, mode, resumes, named));
      boolean ended = load.process().waitFor(delay, TimeUnit.MILLISECONDS);
      load.process().destroyForcibly();
      Outcome first = load.outcome();
      // Follows the machine's pace, so that the kills reach to the load's end and seldom beyond.
      spans.computeIfPresent(resumes, (key, span) -> (long) (span * (ended ? 0.7 : 1.1)));
      assertThat(first.status()).as("%s: %s", description, first.err()).isIn(0, 137);
      target.settle();
      String found = state(target);
      assertThat(found).as(description).isIn(before, after(mode));
      boolean committed = found.equals(after(mode));
      assertThat(committed || !ended).as(description).isTrue();

      String outcome = ended ? "ended first" : committed ? "new" : "old";
      // Without an id, only a replace or a merge may be repeated once it has committed.
      if (!committed || named || mode == Mode.REPLACE || mode == Mode.MERGE) {
        Outcome second = Outcome.of(command(target, mode, rerunResumes, named).toArray());
        assertThat(second.status()).as("%s: %s", description, second.err()).isZero();
        if (!(committed && named)) {
          assertThat(second.json().at("/tables/0/rows_read").asLong())
              .as(description)
              .isEqualTo(FILES * (FILE_ROWS + 2));
          assertThat(Files.readAllLines(rejects())).as(description).hasSize(FILES);
          assertThat(unfinishedRejects()).as(description).isEmpty();
        }
        outcome += second.out().contains("resumed:") ? ", resumed" : "";
      }
      assertThat(state(target)).as(description).isEqualTo(after(mode));
      assertThat(target.leftovers()).as(description).isEmpty();
      outcomes.merge(outcome, 1, Integer::sum);
    }
    // The last one's scratch space is the next load's to remove.
    reset(target, Mode.APPEND);
    System.out.println(kind + ", " + ROUNDS + " rounds: " + outcomes);
  }

  @ParameterizedTest
  @EnumSource
  void twoLoadsAtOnceGiveASerialResultOrAClearRefusal(Kind kind) throws Exception {
    CrashTarget target = open(kind);
    for (Mode mode : List.of(Mode.APPEND, Mode.REPLACE)) {
      reset(target, mode);
      List<String> command = command(target, mode, mode == Mode.APPEND, false);
      int committed = 0;
      for (Shell.Running load : List.of(start(command), start(command))) {
        Outcome outcome = load.outcome();
        if (outcome.status() == 0) {
          committed++;
        } else {
          outcome.failed(4, "; ");
          assertThat(outcome.err()).containsPattern("locked by|another load|in the meantime");
        }
      }
      assertThat(committed).isPositive();
      assertThat(state(target))
          .isEqualTo(mode == Mode.APPEND ? summary(OLD_ROWS, committed) : after(mode));
      assertThat(target.leftovers()).isEmpty();
    }
  }

  private List<String> command(CrashTarget target, Mode mode, boolean resumes, boolean named) {
    List<String> command = new ArrayList<>(List.of("load", input.toString(), "--json", "--quiet"));
    command.addAll(List.of("--rejects", rejects().toString()));
    command.addAll(into(target));
    command.addAll(List.of("--mode", mode.name().toLowerCase(Locale.ROOT)));
    command.addAll(mode == Mode.MERGE ? List.of("--key", "id") : List.of());
    command.addAll(resumes ? List.of("--resume") : List.of());
    command.addAll(named ? List.of("--load-id", "tonight") : List.of());
    return command;
  }

  private List<String> into(CrashTarget target) {
    return List.of(
        "--to", target.location(), "--table", "t", "--temp-dir", shell.temp().toString());
  }

  private Shell.Running start(List<String> command) throws Exception {
    return shell.start(command.stream().collect(joining("' '", "exec waybill '", "'")));
  }

  private Path rejects() {
    return shell.work().resolve("rejects.jsonl");
  }

  private List<String> unfinishedRejects() throws Exception {
    return files().stream().filter(name -> name.startsWith(".rejects")).toList();
  }

  /** Returns when the load has made its plan, which is when it starts its file of rejects. */
  private Shell.Running startAndPlan(List<String> command) throws Exception {
    List<String> earlier = unfinishedRejects();
    Shell.Running load = start(command);
    while (earlier.containsAll(unfinishedRejects()) && load.process().isAlive()) {
      Thread.sleep(2);
    }
    return load;
  }

  /** Times an unbroken load, from its plan to its end. */
  private long millisOfWork(CrashTarget target, boolean resumes) throws Exception {
    reset(target, Mode.APPEND);
    Shell.Running load = startAndPlan(command(target, Mode.APPEND, resumes, true));
    long start = System.nanoTime();
    Outcome outcome = load.outcome().succeeded();
    long whole = TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - start);
    assertThat(outcome.json().at("/tables/0/rows_loaded").asLong()).isEqualTo(FILES * FILE_ROWS);
    return whole;
  }

  /** Gives the target its old rows, if the mode has any, and returns its state. */
  private String reset(CrashTarget target, Mode mode) throws Exception {
    target.clear();
    if (mode == Mode.CREATE) {
      return MISSING;
    }
    List<String> command =
        new ArrayList<>(
            List.of(
                "load",
                "--query",
                "SELECT range AS id, 'old' AS v FROM range(%s)".formatted(OLD_ROWS)));
    command.addAll(into(target));
    Outcome.of(command.toArray()).succeeded();
    return summary(OLD_ROWS, 0);
  }

  private static String state(CrashTarget target) throws Exception {
    return target.tables().contains("t") ? target.summary(SUMMARY) : MISSING;
  }

  private static String after(Mode mode) {
    return summary(mode == Mode.APPEND ? OLD_ROWS : mode == Mode.MERGE ? FIRST_NEW : 0, 1);
  }

  /** The summary of the first so many old rows, with so many copies of the new ones. */
  private static String summary(long oldRows, int copies) {
    long newRows = NEW_END - FIRST_NEW;
    return "%s %s %s %s"
        .formatted(
            oldRows + copies * newRows,
            LongStream.range(0, oldRows).sum()
                + copies * LongStream.range(FIRST_NEW, NEW_END).sum(),
            oldRows,
            copies == 0 ? 0 : newRows);
  }

  @Test
  void aKilledUpkeepLosesNoRowAndTheNextOneFinishes() throws Exception {
    CrashTarget target = open(Kind.DUCKLAKE);
    Random random = new Random(SEED);
    List<String> maintain =
        List.of(
            "lake",
            "maintain",
            target.location(),
            "--older-than",
            "0s",
            "--temp-dir",
            shell.temp().toString());
    long span = 0;
    for (int round = 0; round < ROUNDS / 2; round++) {
      reset(target, Mode.MERGE);
      Outcome.of(command(target, Mode.MERGE, false, false).toArray()).succeeded();
      long start = System.nanoTime();
      Shell.Running upkeep = start(maintain);
      // The first round is timed. Half of that time is the start of Java.
      long delay = round == 0 ? Long.MAX_VALUE : (long) (span * (0.5 + random.nextDouble() / 2));
      upkeep.process().waitFor(delay, TimeUnit.NANOSECONDS);
      span = round == 0 ? System.nanoTime() - start : span;
      upkeep.process().destroyForcibly();
      String description = "seed %s, round %s".formatted(SEED, round);
      assertThat(upkeep.outcome().status()).as(description).isIn(0, 137);
      assertThat(state(target)).as(description).isEqualTo(after(Mode.MERGE));

      Outcome.of(maintain.toArray()).succeeded();

      assertThat(state(target)).as(description).isEqualTo(after(Mode.MERGE));
      assertThat(target.leftovers()).as(description).isEmpty();
      assertThat(Outcome.of("lake", "files", target.location(), "--json").succeeded().out())
          .containsOnlyOnce(".parquet");
    }
  }
}
