package dev.waybill.files.query;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.Load;
import dev.waybill.api.Mode;
import dev.waybill.files.source.FileLoads;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Marks such as NA, beside users' SQL. */
class MissingMarksTest extends FileLoads {
  private Path file;

  @BeforeEach
  void writeFile() throws IOException {
    file = write("m.csv", "id,x\n1,1.5\n2,NA\n3,10\n");
  }

  private Load select(String sql) {
    return Load.query(sql.formatted("'" + file + "'"));
  }

  @Test
  void sqlSeesThemAsNull() throws Exception {
    assertThat(loaded(select("SELECT count(x), sum(x) FROM %s"))).containsExactly("2|11.5");
    assertThat(loaded(Load.from(file).select("id").where("x > 2"))).containsExactly("3");
  }

  @Test
  void sqlThatNamesOneSeesThemAsText() throws Exception {
    assertThat(loaded(select("SELECT count(*) FROM %s WHERE x <> 'NA'"))).containsExactly("2");
    assertThat(loaded(Load.from(file).select("nullif(x, 'NA')::DOUBLE")))
        .containsExactly("1.5", "null", "10.0");
  }

  @Test
  void aTextColumnGetsThemByEveryRoute() throws Exception {
    query("CREATE TABLE t(id BIGINT, x VARCHAR)");
    for (Load load :
        List.of(
            select("FROM %s ORDER BY x"),
            select("FROM %s WHERE x IS NOT NULL"),
            Load.from(file).where("x >= '1'"))) {
      load(load.mode(Mode.REPLACE));
      assertThat(rows()).containsExactlyInAnyOrder("1|1.5", "2|NA", "3|10");
    }
  }

  @Test
  void aMergeAndAComparisonReadThemAlike() throws Exception {
    load(Load.from(write("first.csv", "id,x\n2,7.5\n")));
    load(Load.from(file).mode(Mode.MERGE).key("id").verifyValues());
    assertThat(query("SELECT x::DOUBLE FROM t ORDER BY id")).containsExactly("1.5", "null", "10.0");
  }
}
