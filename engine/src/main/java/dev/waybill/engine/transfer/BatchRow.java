package dev.waybill.engine.transfer;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import dev.waybill.api.Texts;
import dev.waybill.api.batch.Batch;
import dev.waybill.api.batch.ValueText;
import dev.waybill.api.type.Column;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Spells out one row of a batch, for a message or the rejects file. */
record BatchRow(Batch batch, int row, List<Column> columns) {
  String shown(int column) {
    String text = values(column).text(row);
    return text == null ? "NULL" : Texts.quote(text);
  }

  /** Such as {@code id = 7}; null unless the batch has all of the key's columns. */
  @Nullable String key(List<String> keyColumns) {
    List<String> names = columns.stream().map(Column::name).toList();
    if (keyColumns.isEmpty() || !names.containsAll(keyColumns)) {
      return null;
    }
    return keyColumns.stream()
        .map(name -> name + " = " + values(names.indexOf(name)).text(row))
        .collect(joining(", "));
  }

  /** The row as its file has it, or else its values as a JSON object. */
  String rawText() {
    if (batch.rawTexts() != null) {
      return new String(batch.rawTexts().get(row), UTF_8);
    }
    return IntStream.range(0, columns.size())
        .mapToObj(
            column ->
                '"'
                    + new String(
                        JsonStringEncoder.getInstance().quoteAsString(columns.get(column).name()))
                    + "\":"
                    + values(column).json(row))
        .collect(joining(",", "{", "}"));
  }

  private ValueText values(int column) {
    return ValueText.of(batch.vectors().get(column), columns.get(column).type());
  }
}
