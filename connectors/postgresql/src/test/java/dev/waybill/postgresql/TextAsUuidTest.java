package dev.waybill.postgresql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.api.ErrorCode;
import java.io.IOException;
import java.util.Locale;
import org.junit.jupiter.api.Test;

/** Text goes into a UUID column without a conversion, unless it is spelled in an unusual way. */
class TextAsUuidTest extends PostgresFixture {
  private static final String USUAL = "01234567-89ab-cdef-0123-456789abcdef";

  @Test
  void everySpellingArrivesAndOtherTextIsNamed() throws IOException {
    database.execute("create table t (id int, u uuid)");
    appendCsv("id,u\n1," + USUAL.toUpperCase(Locale.ROOT) + "\n2,\n").run();
    appendCsv("id,u\n3," + USUAL + "\n4," + USUAL.replace("-", "") + "\n").run();
    assertFails(
        appendCsv("id,u\n5," + USUAL + "\n6," + USUAL.replace('f', 'g') + "\n"),
        ErrorCode.VALUE_REFUSED,
        "line 3, column \"u\"",
        "does not fit the column's type uuid");
    assertThat(database.rows("select id, coalesce(u::text, 'none') from t order by 1"))
        .containsExactly("1|" + USUAL, "2|none", "3|" + USUAL, "4|" + USUAL);
  }
}
