package dev.waybill.jdbc.generic;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.api.Mode;
import dev.waybill.testkit.DatabaseSuite;
import dev.waybill.testkit.TestTarget;
import org.junit.jupiter.api.Test;

class GenericTargetTest extends DatabaseSuite {
  private final H2Database database = new H2Database();

  @Override
  protected TestTarget target() {
    return database;
  }

  @Test
  void plainNamesNeedNoQuotesWhereTheDatabaseFoldsToUpperCase() {
    H2Database upper = new H2Database("");
    load("SELECT 1 AS id").to(upper.location()).check("id = 1").run();
    load("SELECT 2 AS id").to(upper.location()).mode(Mode.APPEND).run();
    assertThat(upper.query("SELECT id FROM t ORDER BY id")).containsExactly("1", "2");
  }
}
