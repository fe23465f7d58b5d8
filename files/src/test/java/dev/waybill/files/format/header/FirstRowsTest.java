package dev.waybill.files.format.header;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FirstRowsTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          id,name~1,Ann                  | NAMES
          city,land~Oslo,Norway          | NAMES
          region,2023,2024~north,1,2     | NAMES
          region,2024-01-31~north,5      | NAMES
          id,name                        | NAMES
          region,1,2,3~north,7,7,9       | PROBABLY_NAMES
          ,0,1~0,1.5,2.5                 | PROBABLY_NAMES
          id,100~1,5                     | PROBABLY_NAMES
          1,Ann~2,Bo                     | DATA
          1,2,3~4,5,6                    | DATA
          00731,Ann~48200,Bo             | DATA
          01/02/2024,~25/02/2024,3       | DATA
          7,2024-01-31                   | DATA
          """)
  void theTopRowIsJudgedByThoseBelow(String text, FirstRows.Content expected) {
    List<List<String>> rows =
        Stream.of(text.split("~", -1)).map(row -> List.of(row.split(",", -1))).toList();

    assertThat(new FirstRows(rows.get(0), rows.subList(1, rows.size())).content())
        .isEqualTo(expected);
  }
}
