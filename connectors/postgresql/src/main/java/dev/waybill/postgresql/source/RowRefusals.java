package dev.waybill.postgresql.source;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import dev.waybill.api.ErrorCode;
import dev.waybill.api.Place;
import dev.waybill.api.Rejection;
import dev.waybill.api.Texts;
import dev.waybill.api.source.ReadRequest.Evidence;
import dev.waybill.api.source.SampleMisledException;
import dev.waybill.api.type.Column;
import dev.waybill.postgresql.decode.BatchDecoder;
import dev.waybill.postgresql.decode.CopyRows;
import dev.waybill.postgresql.decode.UnfitValue;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** Names each row that a scan's decoder refuses by its key, and passes the rejection on. */
record RowRefusals(CopyScan scan, BatchDecoder decoder, Consumer<Rejection> rejections)
    implements BatchDecoder.Refusals {
  private static final int LONGEST_KEY_PART = 200;

  @Override
  public void refuse(CopyRows rows, int row, Column column, UnfitValue value) {
    if (value.isUnforeseen() && scan.evidence() == Evidence.SAMPLE) {
      throw new SampleMisledException(place(rows, row));
    }
    rejections.accept(
        new Rejection(
            ErrorCode.VALUE_REFUSED,
            place(rows, row),
            column.name(),
            requireNonNull(value.getMessage()),
            scan.context().keepsRawText() ? json(rows, row) : null));
  }

  private Place place(CopyRows rows, int row) {
    List<String> names = scan.columns().stream().map(Column::name).toList();
    String key =
        scan.primaryKey().stream()
            .map(name -> name + " = " + keyPart(rows, row, names.indexOf(name)))
            .collect(joining(", "));
    return Place.somewhereIn(
        Texts.printable(scan.rows().description() + (key.isEmpty() ? "" : " at " + key)));
  }

  private String keyPart(CopyRows rows, int row, int column) {
    return Texts.shorten(
        decoder.spell(rows, row, column, value -> String.valueOf(value.text(0)), text -> text),
        LONGEST_KEY_PART);
  }

  private String json(CopyRows rows, int row) {
    List<Column> columns = scan.columns();
    return IntStream.range(0, columns.size())
        .mapToObj(
            i ->
                jsonString(columns.get(i).name())
                    + ":"
                    + decoder.spell(rows, row, i, value -> value.json(0), RowRefusals::jsonString))
        .collect(joining(",", "{", "}"));
  }

  private static String jsonString(String text) {
    return '"' + String.valueOf(JsonStringEncoder.getInstance().quoteAsString(text)) + '"';
  }
}
