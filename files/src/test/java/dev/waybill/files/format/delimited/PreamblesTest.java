package dev.waybill.files.format.delimited;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.waybill.files.format.delimited.TestReading.Table;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PreamblesTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          "Account";"DE00"~""~"Balance:";"12,50 EUR"~""~"Date";"Payee";"Amount"~"25.08.23";"Ann";"1,50"~"" | Date Payee Amount | 1 | 2
          Made by X,sample 3,1%~cm,T~4000,99.1~3999,99.2 | cm T | 2 | 1
          account,from,to,balance~DE00,2024-01-01,2024-02-01,5~~day,amount~2024-01-02,1~2024-01-03,2~2024-01-04,3 | day amount | 3 | 2
          "a","b"~"1",5,"x"~"2",6,"y" | column_1 a b | 2 | 0
          day,amount,cur,balance,cur2~2025-03-24,"1.50"\t,EUR,"9.00"\t,EUR~2025-03-25,"1"\t,EUR,"9"\t,EUR | day amount cur balance cur2 | 2 | 0
          Ann,NA~Cy,1~Di,3 | column_1 column_2 | 3 | 0
          Sales~~year,NA,EU~2020,1,2 | year NA EU | 1 | 1
          name,,~Bob,NA,NA~Cy,1,2~Di,3,4 | name column_2 column_3 | 3 | 0
          height,weight~cm,kg~170,60~180,70 | height weight | 3 | 0
          """)
  void theTableIsFoundBelowItsPreamble(String text, String names, int rows, long titles) {
    Table table = TestReading.read(text.replace('~', '\n'));
    assertThat(table.names).containsExactly(names.split(" ", -1));
    assertThat(table.rows).hasSize(rows);
    assertThat(table.skipped.getOrDefault("title row", 0L)).isEqualTo(titles);
  }

  @Test
  void theHeadersOfJoinedFilesAreSkippedAndCounted() {
    String text = "id,né\n1,a\nid,né\r\n2,b\n\uFEFFid,né";
    Table table = TestReading.read(text);
    assertThat(table.types).containsExactly("BIGINT", "VARCHAR");
    assertThat(table.skipped).isEqualTo(Map.of("repeated header", 2L));
    assertThat(TestReading.of(text).with(options -> options.header(true)).read().rows).hasSize(4);
  }

  @Test
  void aPreambleMayBeLong() {
    Table table = TestReading.read("key,value,unit\n".repeat(40) + "x,y\n" + "1,2\n".repeat(200));
    assertThat(table.names).containsExactly("x", "y");
    assertThat(table.rows).hasSize(200);
  }

  @Test
  void aFirstTableIsNeverTakenForOne() {
    String text = "a,b,c\n" + "1,2,3\n".repeat(5) + "x,y\n" + "1,2\n".repeat(50);
    assertThatThrownBy(() -> TestReading.read(text)).hasMessageContainingAll("line 7", "--skip 6");
  }

  @Test
  void noRemedySkipsASoundRow() {
    assertThatThrownBy(() -> TestReading.read("id,name\n1,Ann\n2,Bob,x\n3,Cy,y\n4,Di,z\n5,E,f\n"))
        .hasMessageContaining("line 3")
        .hasMessageNotContaining("--skip");
  }

  @Test
  void rowsThatMayBeShortHaveNone() {
    Table table =
        TestReading.of("a,b,c\nx,y\n1,2\n3,4\n").with(options -> options.padShortRows(true)).read();
    assertThat(table.names).containsExactly("a", "b", "c");
    assertThat(table.rows).hasSize(3);
  }
}
