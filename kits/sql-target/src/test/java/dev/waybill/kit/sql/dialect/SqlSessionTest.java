package dev.waybill.kit.sql.dialect;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class SqlSessionTest {
  @Test
  void questionMarksInNamesAndInTextsAreNoParameters() {
    assertThat(
            SqlSession.inline(
                "SELECT \"who's?\", 'it''s?', ?, ?", text -> "'" + text + "'", "a?", "b"))
        .isEqualTo("SELECT \"who's?\", 'it''s?', 'a?', 'b'");
  }
}
