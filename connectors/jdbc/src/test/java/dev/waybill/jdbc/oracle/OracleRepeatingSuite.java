package dev.waybill.jdbc.oracle;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.Load;
import dev.waybill.api.Mode;
import dev.waybill.jdbc.JdbcRepeatingSuite;
import java.io.IOException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Repeated loads in Oracle's dialect. */
abstract class OracleRepeatingSuite extends JdbcRepeatingSuite {
  /** Integers are decimals here, and widen as those do. */
  @ParameterizedTest
  @EnumSource(names = {"APPEND", "MERGE"})
  void aTableEvolvesOnlyWhenAskedAndOnlyWithItsRows(Mode mode) throws IOException {
    load("id,qty\n1,7\n", Mode.CREATE).type("qty", "SMALLINT").run();
    Load wider = load("id,qty,note\n2,3000000000,new\n", mode);
    if (mode == Mode.MERGE) {
      wider.key("id");
    }

    assertThat(refusal(wider)).hasMessageContaining("--evolve");
    assertThat(wider.evolve().run().tables().get(0).statements())
        .containsExactly(
            "ALTER TABLE \"T\" MODIFY \"QTY\" NUMBER(38,0)", "ALTER TABLE \"T\" ADD \"NOTE\" CLOB");
    assertThat(values("qty")).containsExactly("7", "3000000000");
    assertThat(values("note")).containsExactly(null, "new");
  }

  @Test
  void aLargeObjectIsNoKey() throws IOException {
    load("id,note\n1,a\n", Mode.CREATE).run();

    assertThat(refusal(load("id,note\n2,a\n", Mode.MERGE).key("note")))
        .hasMessageContaining("cannot join on its type");
  }
}
