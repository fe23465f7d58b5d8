package dev.waybill.testkit.suite;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.waybill.Load;
import dev.waybill.SqlScript;
import dev.waybill.api.Ability;
import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.Mode;
import dev.waybill.api.Waybill;
import dev.waybill.api.options.LakeOptions;
import dev.waybill.api.options.OutputOptions;
import dev.waybill.api.type.ColumnMapping;
import dev.waybill.testkit.LocalCluster;
import dev.waybill.testkit.Route;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;

/** Refusals and the outcomes of a commit, to which the route of the rows makes no difference. */
abstract class ProtocolSuite extends TargetSuite {
  ProtocolSuite(TargetConformance system, Route route) {
    super(system, route);
  }

  @Test
  void createRefusesAnExistingTableAndNamesTheOtherModes() {
    load(OLD_ROWS).run();

    assertThat(refusal(load("SELECT 9 AS id")))
        .hasMessageContainingAll("--mode append", "--mode replace");
    assertThat(ids()).containsExactly("1", "2", "3");
  }

  @Test
  void aDryRunWritesNothing() {
    Waybill waybill = load(OLD_ROWS).dryRun().run();

    assertThat(waybill.status()).isEqualTo(Waybill.Status.DRY_RUN);
    assertThat(waybill.tables().get(0).columns())
        .extracting(ColumnMapping::name)
        .singleElement()
        .asString()
        .isEqualToIgnoringCase("id");
    assertThat(target().tables()).isEmpty();
  }

  @Test
  void aTargetRunsSqlStepsOrRefusesThem() {
    load(OLD_ROWS).run();
    SqlScript script = SqlScript.of(List.of("DELETE FROM t WHERE id = 2"));

    if (can(Ability.SQL_STEPS)) {
      script.runIn(load(OLD_ROWS));
      assertThat(ids()).containsExactly("1", "3");
    } else {
      assertThatThrownBy(() -> script.runIn(load(OLD_ROWS))).hasMessageContaining("runs no SQL");
      assertThat(ids()).containsExactly("1", "2", "3");
    }
  }

  /** An option, the ability that it needs, and how a load gets it. */
  private record Need(String option, Ability ability, UnaryOperator<Load> set) {}

  @Test
  void anAbilityThatIsMissingIsRefusedByItsOptionBeforeAnythingIsWritten() {
    List<Need> needs =
        List.of(
            new Need("--mode merge", Ability.MERGE, load -> load.mode(Mode.MERGE).key("id")),
            new Need("--replace-where", Ability.REPLACE_SOME, load -> load.replaceWhere("id = 1")),
            new Need("--evolve", Ability.EVOLVE, Load::evolve),
            new Need("--resume", Ability.RESUME, Load::resume),
            new Need("--cursor", Ability.HISTORY, load -> load.cursor("id")),
            new Need("--new-files", Ability.HISTORY, Load::newFiles),
            new Need("--load-id", Ability.HISTORY, load -> load.loadId("x")));
    for (Need need : needs) {
      String option = need.option();
      // A source that is missing shows that the refusal comes first.
      LoadException refusal =
          refusal(need.set().apply(Load.from("no such file.csv").to(target().location())));
      if (can(need.ability())) {
        assertThat(refusal.code()).as(option).isEqualTo(ErrorCode.SOURCE_NOT_FOUND);
      } else {
        assertThat(refusal.code()).as(option).isEqualTo(ErrorCode.INVALID_OPTION);
        assertThat(refusal)
            .hasMessageStartingWith(option + " does not work with")
            .hasMessageContaining("; ");
      }
    }
    assertThat(target().tables()).isEmpty();
  }

  @Test
  void aCommitWhoseReplyIsLostIsFoundInTheHistory() {
    Load load = load(OLD_ROWS).to("lostreply://" + target().location());
    if (can(Ability.HISTORY)) {
      assertThat(load.loadId("night").run().status()).isEqualTo(Waybill.Status.COMMITTED);
    } else {
      assertThat(refusal(load).code()).isEqualTo(ErrorCode.COMMIT_UNKNOWN);
    }
    assertThat(ids()).containsExactly("1", "2", "3");
  }

  @Test
  void aCommitThatNeverArrivesIsNotTakenForDone() {
    load(OLD_ROWS).run();
    Load load =
        load("SELECT 9 AS id").mode(Mode.REPLACE).to("lostrequest://" + target().location());
    assertThat(refusal(load).code()).isEqualTo(ErrorCode.COMMIT_UNKNOWN);
    assertThat(ids()).containsExactly("1", "2", "3");
  }

  @Test
  void anOptionForAnotherKindOfTargetIsRefused() {
    Map<Ability, UnaryOperator<Load>> options =
        Map.of(
            Ability.PUBLISH, Load::publishViews,
            Ability.REMOTE, Load::remote,
            Ability.FILE_LAYOUT,
                load -> load.outputOptions(new OutputOptions(List.of(), "zstd", null)),
            Ability.COMMIT_MESSAGE,
                load -> load.lakeOptions(new LakeOptions(null, "ann", "hello", null)),
            Ability.CLUSTER_WRITE, load -> load.on(new LocalCluster(1)));
    options.forEach(
        (ability, option) -> {
          if (!can(ability)) {
            Load load = option.apply(Load.from("no such file.parquet").to(target().location()));
            assertThat(refusal(load).code()).as("%s", ability).isEqualTo(ErrorCode.INVALID_OPTION);
          }
        });
    assertThat(target().tables()).isEmpty();
  }
}
