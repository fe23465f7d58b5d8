package dev.waybill.library;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.waybill.Load;
import dev.waybill.Query;
import dev.waybill.api.batch.Batch;
import dev.waybill.api.batch.ValueText;
import dev.waybill.api.type.Column;
import dev.waybill.api.type.DataType;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What is skipped, sampled or read together changes nothing that a user gets. */
class PartialReadingTest {
  @TempDir static Path folder;
  private static Path orders;

  /** The type of the first column and its values, as often as they are handed over. */
  private static final class Received implements Query.Receiver {
    final List<String> texts = new ArrayList<>();
    private DataType type = DataType.VARCHAR;

    @Override
    public void start(List<Column> columns) {
      type = columns.get(0).type();
      texts.add(type.toString());
    }

    @Override
    public void accept(Batch batch) {
      ValueText values = ValueText.of(batch.vectors().get(0), type);
      for (int row = 0; row < batch.rowCount(); row++) {
        texts.add(values.text(row));
      }
    }
  }

  @BeforeAll
  static void writeOrders() throws IOException {
    // Long enough to be mended, and for DuckDB to give rows before it has them all.
    String rows = ("7,1.5,3," + "x".repeat(40) + "\n").repeat(200_000);
    orders =
        Files.writeString(
            folder.resolve("orders.csv"), "code,price,quantity,note\n" + rows + "C-1,1.25,4,x\n");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "SELECT max(quantity) FROM @ | BIGINT 4",
        "SELECT max(code) FROM @ | VARCHAR C-1",
        "FROM (SELECT price FROM @) LIMIT 2 | DECIMAL(18,2) 1.50 1.50",
        "SELECT count(*) FROM @ WHERE code LIKE 'C%' | BIGINT 1"
      })
  void aQuerySeesTheTypesOfAllValuesAndAnswersOnce(String query, String answer) {
    Received received = new Received();

    Query.run(Load.query(query.replace("@", "'" + orders + "'")), received);

    assertThat(String.join(" ", received.texts)).isEqualTo(answer);
  }

  @Test
  void aColumnThatIsNotUsedIsNotTyped() {
    Load load = Load.from(orders).where("quantity = 4");

    assertThat(Query.run(load.select("quantity"), new Received()).notices()).isEmpty();
    assertThat(Query.run(load.select("code"), new Received()).notices())
        .singleElement()
        .asString()
        .contains("line 200002");
  }

  @Test
  void aMisspelledColumnStillGetsItsSuggestion() throws IOException {
    Path file = Files.writeString(folder.resolve("small.csv"), "code,price\n1,2\n");

    for (Load load :
        List.of(Load.from(file).select("prize"), Load.query("SELECT prize FROM '" + file + "'"))) {
      assertThatThrownBy(() -> Query.run(load, new Received())).hasMessageContaining("\"price\"");
    }
  }

  @Test
  void smallJsonFilesKeepTheirOrderAndTheirPlaces(@TempDir Path files) throws IOException {
    Files.writeString(files.resolve("a.json"), "{\"n\":1}\n\n{\"n\":\"one\"}\n");
    Files.writeString(files.resolve("b.json"), "{\"n\":\"two\"}\n{\"n\":2}");
    Files.writeString(files.resolve("c.json"), "[{\"n\":3},\n{\"n\":4}]");
    Path rejects = folder.resolve("rejects.jsonl");
    Received received = new Received();

    Query.run(Load.from(files).type("n", "BIGINT").rejects(rejects), received);

    assertThat(received.texts).containsExactly("BIGINT", "1", "2", "3", "4");
    assertThat(Files.readAllLines(rejects))
        .satisfiesExactly(
            first -> assertThat(first).contains("a.json", "\"line\":3", "one"),
            second -> assertThat(second).contains("b.json", "\"line\":1", "two"));
  }
}
