package dev.waybill.postgresql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.waybill.api.Cancellation;
import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadContext;
import dev.waybill.api.LoadException;
import dev.waybill.api.Location;
import dev.waybill.api.Mode;
import dev.waybill.api.TableName;
import dev.waybill.api.connector.TargetRequest;
import dev.waybill.api.target.Stage;
import dev.waybill.api.target.TableDefinition;
import dev.waybill.api.target.TablePlan;
import dev.waybill.api.target.TableRequest;
import dev.waybill.api.target.Target;
import dev.waybill.api.target.Transaction;
import dev.waybill.api.type.Column;
import dev.waybill.api.type.DataType;
import java.time.ZoneOffset;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.apache.arrow.memory.RootAllocator;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Drives the connector step by step, to put two loads in a chosen order. */
class TransactionTest extends PostgresFixture {
  private final RootAllocator allocator = new RootAllocator();
  private final ExecutorService workers = Executors.newSingleThreadExecutor();

  @AfterEach
  void release() {
    workers.shutdown();
    allocator.close();
  }

  private Transaction staged(String name) {
    LoadContext context =
        new LoadContext(
            "load",
            1,
            1 << 28,
            allocator,
            workers,
            () -> folder,
            ZoneOffset.UTC,
            false,
            new Cancellation());
    try (Target target =
        new PostgresConnector()
            .openTarget(TargetRequest.of(Location.of(database.url()), Mode.CREATE), context)) {
      Column id = new Column("id", DataType.BIGINT, false, "it's the key");
      TablePlan plan =
          target.plan(
              TableRequest.create(
                  TableName.parse(name),
                  new TableDefinition(List.of(id), List.of("id"), "a \\ table")));
      Transaction transaction = target.begin();
      transaction.prepare(List.of(plan.request().name()));
      Stage stage = transaction.stage(plan);
      // The stage of several writers is committed at once, and so outlives a dead load.
      stage.open(0).close();
      stage.open(1).close();
      stage.seal(List.of()).apply();
      return transaction;
    }
  }

  @Test
  void keyNotNullAndCommentsCarryOver() {
    try (Transaction transaction = staged("t")) {
      transaction.commit(null);
    }
    assertThat(
            database.rows(
                "select attnotnull, col_description(attrelid, 1), obj_description(attrelid) from pg_attribute where attrelid = 't'::regclass and attnum = 1"))
        .containsExactly("t|it's the key|a \\ table");
    assertThat(database.rows("select conname from pg_constraint where conrelid = 't'::regclass"))
        .contains("t_pkey")
        .isSubsetOf("t_pkey", "t_id_not_null");
  }

  @Test
  void secondCreatorOfATableIsRefused() {
    try (Transaction slow = staged("fresh.t")) {
      query("select 1 as n").table("fresh.t").run();
      assertThat(catchThrowableOfType(LoadException.class, () -> slow.commit(null)).code())
          .isEqualTo(ErrorCode.TABLE_EXISTS);
    }
    assertThat(objects()).containsExactly("fresh", "t");
    assertThat(database.rows("table fresh.t")).containsExactly("1");
  }

  @Test
  void runningLoadKeepsItsStageAndSharesANewSchema() {
    try (Transaction slow = staged("fresh.slow")) {
      query("select 1 as n").table("fresh.quick").run();
      slow.commit(null);
    }
    assertThat(objects()).containsExactly("fresh", "quick", "slow");
  }

  @Test
  void nextLoadSweepsADeadOnesStage() throws InterruptedException {
    try (Transaction dead = staged("fresh.dead")) {
      database.execute(
          "select pg_terminate_backend(pid) from pg_stat_activity where datname = current_database() and application_name = 'waybill'");
      await(
          "select where not exists (select from pg_stat_activity where datname = current_database() and application_name = 'waybill')");
      assertThat(objects()).hasSize(2);
      query("select 1 as n").run();
      assertThat(objects()).containsExactly("t");
    }
  }
}
