package dev.waybill.testkit.suite;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.Comparison;
import dev.waybill.Load;
import dev.waybill.api.Ability;
import dev.waybill.api.Cancellation;
import dev.waybill.api.ErrorCode;
import dev.waybill.api.Mode;
import dev.waybill.api.options.LakeOptions;
import dev.waybill.testkit.LocalCluster;
import dev.waybill.testkit.Route;
import java.nio.file.Path;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What a source must do where the route of its rows makes no difference. */
abstract class OptionSuite extends SourceSuite {
  OptionSuite(SourceConformance system, Route route) {
    super(system, route);
  }

  @Test
  void aDryRunPlansTheTableAndWritesNothing() {
    fillNumbered(1, 3);

    assertThat(loadOf("t").dryRun().run().tables()).hasSize(1);

    assertThat(copy().tables()).isEmpty();
  }

  @Test
  void verifyTellsACopyFromOneThatDiffers() {
    fillNumbered(1, 3);
    loadOf("t").run();

    assertThat(loadOf("t").verify()).extracting(Comparison::equal).containsExactly(true);
    copy().execute("UPDATE t SET note = 'changed' WHERE id = 2");
    assertThat(loadOf("t").verify()).extracting(Comparison::equal).containsExactly(false);
  }

  @Test
  void aCancelledLoadPublishesNothing() {
    fillNumbered(1, 3);
    Cancellation cancellation = new Cancellation();
    cancellation.cancel();

    assertThat(refusal(loadOf("t").cancellation(cancellation)).code())
        .isEqualTo(ErrorCode.CANCELLED);
    assertThat(copy().tables()).isEmpty();
  }

  @Test
  void anOptionWhoseAbilityIsMissingIsRefused(@TempDir Path exports) {
    fillNumbered(1, 3);
    Map<Ability, UnaryOperator<Load>> options =
        Map.of(
            Ability.TABLES, load -> load.fromTable("t"),
            Ability.FILES, load -> load.mode(Mode.APPEND).newFiles(),
            Ability.TIME_TRAVEL, load -> load.lakeOptions(new LakeOptions(null, null, null, "1")),
            Ability.REREAD, Load::resume,
            Ability.CLUSTER_READ, load -> load.to(exports + "/").on(new LocalCluster(1)));
    options.forEach(
        (ability, option) -> {
          if (!system.abilities().has(ability)) {
            assertThat(refusal(option.apply(loadOf("t"))).code())
                .as("%s", ability)
                .isEqualTo(ErrorCode.INVALID_OPTION);
          }
        });
    assertThat(copy().tables()).isEmpty();
    assertThat(exports).isEmptyDirectory();
  }
}
