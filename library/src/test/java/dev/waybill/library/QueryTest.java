package dev.waybill.library;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.waybill.Load;
import dev.waybill.Query;
import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.batch.Batch;
import dev.waybill.api.batch.ValueText;
import dev.waybill.api.type.Column;
import dev.waybill.api.type.DataType;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class QueryTest {
  private static List<String> firstColumn(Load load) {
    List<String> texts = new ArrayList<>();
    Query.run(
        load,
        new Query.Receiver() {
          private DataType type = DataType.VARCHAR;

          @Override
          public void start(List<Column> columns) {
            type = columns.get(0).type();
          }

          @Override
          public void accept(Batch batch) {
            ValueText values = ValueText.of(batch.vectors().get(0), type);
            IntStream.range(0, batch.rowCount()).forEach(row -> texts.add(values.text(row)));
          }
        });
    return texts;
  }

  @Test
  void rowsKeepTheirOrder() {
    assertThat(firstColumn(Load.query("FROM range(50000) ORDER BY 1 DESC")))
        .isEqualTo(IntStream.range(0, 50_000).mapToObj(i -> Integer.toString(49_999 - i)).toList());
  }

  @Test
  void valuesThatArrowWouldChangeAreExact() {
    assertThat(
            firstColumn(Load.query("SELECT ['340282366920938463463374607431768211455'::UHUGEINT]")))
        .containsExactly("[340282366920938463463374607431768211455]");
    assertThat(firstColumn(Load.query("SELECT '12:00:00+05:45'::TIMETZ")))
        .containsExactly("12:00:00+05:45");
    assertThatThrownBy(() -> firstColumn(Load.query("SELECT INTERVAL '3000000 hours' AS span")))
        .hasMessageContaining("column \"span\"");
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 3000, 2_999_999})
  void aFailureInMidStreamKeepsItsCause(int row) {
    Load failing =
        Load.query(
            "SELECT range, (CASE WHEN range = %s THEN 'oops' ELSE '1' END)::INTEGER FROM range(3000000)"
                .formatted(row));

    LoadException refusal = catchThrowableOfType(LoadException.class, () -> firstColumn(failing));

    assertThat(refusal).hasMessageContaining("oops");
    assertThat(refusal.code()).isEqualTo(ErrorCode.VALUE_REFUSED);
  }
}
