package dev.waybill.files.source;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.Load;
import dev.waybill.api.ErrorCode;
import dev.waybill.api.Mode;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Columns and members whose names differ only in letter case, in files that order them otherwise.
 */
class LetterCaseTest extends FileLoads {
  private static final String BOTH = "{'x': lower, 'X_2': UPPER}";
  private static final String ROW = "%1$s|[%1$s]|{k={'in': %1$s}}|lower|UPPER".formatted(BOTH);
  private static final String LONE = ROW.replace("lower|", "null|").replace("lower", "NULL");

  @ParameterizedTest
  @ValueSource(strings = {".parquet", ".arrows"})
  void theyPairByExactNameAcrossFilesAndLoads(String format) throws Exception {
    String[] names = {"case-lower" + format, "case-upper" + format, "case-lone" + format};
    for (String name : names) {
      sample(name);
    }
    assertThat(loaded(from(names))).containsExactlyInAnyOrder(ROW, ROW, LONE);
    query("DELETE FROM t");
    load(from(names[1]).mode(Mode.APPEND));
    load(from(names[2]).mode(Mode.APPEND));
    // The reader is not told of the table's columns behind a computation.
    load(
        Load.query(
                "SELECT DISTINCT * FROM (FROM '%s/%s' WHERE s IS NOT NULL)"
                    .formatted(folder, names[1]))
            .mode(Mode.APPEND));
    assertThat(rows()).containsExactly(ROW, LONE, ROW);
  }

  @Test
  void aMemberThatDuckDbHasNumberedKeepsItsValues() throws Exception {
    sample("case-upper.parquet");
    query("CREATE TABLE t (s STRUCT(x VARCHAR, X_1 VARCHAR))");
    load(from("case-upper.parquet").select("s").mode(Mode.APPEND));
    assertThat(rows()).containsExactly("{'x': lower, 'X_1': UPPER}");
  }

  @Test
  void aLakeWithoutFieldIdsTakesTheExactName() throws Exception {
    sample("case-upper.parquet");
    assertThat(readAsLake("case-upper.parquet", "x")).containsExactly("lower");
    assertThat(readAsLake("case-upper.parquet", "X")).containsExactly("UPPER");
  }

  @Test
  void textFilesPairInTheSameWay() throws Exception {
    write("a.csv", "x,X\n1,one\n");
    write("b.csv", "X,x\ntwo,2\n");
    write("c.jsonl", "{\"X\":\"three\",\"x\":3}\n");
    load(from("a.csv", "b.csv"));
    load(from("b.csv").mode(Mode.APPEND));
    load(from("c.jsonl").mode(Mode.APPEND));
    assertThat(rows()).containsExactlyInAnyOrder("1|one", "2|two", "2|two", "3|three");
  }

  @Test
  void spellingsThatWereTakenForOneCannotPartLater() throws Exception {
    write("a.csv", "x\n1\n");
    write("b.csv", "X\n2\n");
    write("c.csv", "x,X\n3,4\n");
    assertRefused(from("*"), ErrorCode.COLUMN_MISMATCH, "c.csv has both", "name this file first");
    assertThat(loaded(from("c.csv", "*"))).containsExactlyInAnyOrder("3|4", "1|null", "null|2");
  }
}
