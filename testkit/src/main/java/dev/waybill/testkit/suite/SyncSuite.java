package dev.waybill.testkit.suite;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.waybill.Load;
import dev.waybill.api.Ability;
import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.Location;
import dev.waybill.api.TableName;
import dev.waybill.api.connector.Connector;
import dev.waybill.api.type.DataType;
import dev.waybill.testkit.PostgresServer;
import dev.waybill.testkit.Route;
import dev.waybill.testkit.SyncNights;
import java.util.List;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * A sync over many nights. The source is PostgreSQL where the tests have its connector, and else a
 * DuckDB file. {@code -Dmodel.seed} and {@code -Dmodel.nights} try other nights.
 */
abstract class SyncSuite extends TargetSuite {
  private static final List<String> FAULTS = List.of("lostreply", "lostrequest", "cancelled");

  private final @Nullable OneRoute variant;

  SyncSuite(TargetConformance system, Route route) {
    super(system, route);
    variant = system.getClass().getAnnotation(OneRoute.class);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void theCopyEqualsItsSourceAfterEachNight(boolean byCursor) throws Exception {
    assumeAbility(Ability.HISTORY);
    assumeTrue(!byCursor || can(Ability.MERGE));
    assumeTrue(
        variant == null || !can(Ability.MERGE) || byCursor == (variant.value() == Route.SQL),
        "another variant of the system takes that");
    long seed = Long.getLong("model.seed", 18) + (byCursor ? 1000 : 0);
    SyncNights nights =
        !hasPostgres()
            ? SyncNights.of(folder.resolve("source.duckdb"), seed)
            : SyncNights.of(PostgresServer.shared().newDatabase(), seed);
    Function<String, Load> sync =
        to -> {
          Load load = Load.from(nights.location()).to(to).sync().jobs(2);
          return byCursor ? load.cursor("ver").lookback("0") : load;
        };

    play(nights, 8, sync);
  }

  private void play(SyncNights nights, int usualNights, Function<String, Load> sync)
      throws Exception {
    nights.play(
        Integer.getInteger("model.nights", usualNights),
        4,
        new SyncNights.Sync() {
          @Override
          public void finish() {
            sync.apply(target().location()).run();
          }

          @Override
          public void interrupt(Random random) {
            Load load =
                sync.apply(FAULTS.get(random.nextInt(FAULTS.size())) + "://" + target().location());
            LoadException failure = catchThrowableOfType(LoadException.class, load::run);
            if (failure != null) {
              assertThat(failure.code())
                  .as("%s", failure)
                  .isIn(ErrorCode.COMMIT_UNKNOWN, ErrorCode.CANCELLED);
            }
          }
        },
        this::rows);
  }

  @Test
  void theCopyFollowsTheLog() throws Exception {
    assumeAbility(Ability.MERGE);
    assumeTrue(
        hasPostgres() && (variant == null || variant.value() == Route.SQL),
        "another variant of the system takes that");
    SyncNights nights =
        SyncNights.of(PostgresServer.logical().newDatabase(), Long.getLong("model.seed", 19));
    Function<String, Load> sync = to -> Load.from(nights.location()).to(to).log().jobs(2);
    play(nights, 6, sync);
    assertThat(sync.apply(target().location()).dropLog())
        .anyMatch(removed -> removed.startsWith("slot"));
  }

  private static boolean hasPostgres() {
    return !requireNonNull(Connector.find(Location.of("postgresql://localhost/any"))).isFallback();
  }

  private List<List<@Nullable String>> rows(String table, List<String> columns) {
    List<List<@Nullable String>> byColumn =
        columns.stream()
            .map(column -> target().values(new TableName(null, table), column, DataType.VARCHAR))
            .toList();
    return IntStream.range(0, byColumn.get(0).size())
        .mapToObj(row -> byColumn.stream().map(column -> column.get(row)).toList())
        .toList();
  }
}
