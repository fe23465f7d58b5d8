package dev.waybill.jdbc.read;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadContext;
import dev.waybill.api.LoadException;
import dev.waybill.api.Location;
import dev.waybill.api.Place;
import dev.waybill.api.Rejection;
import dev.waybill.api.Texts;
import dev.waybill.api.batch.Batch;
import dev.waybill.api.batch.BatchLayout;
import dev.waybill.api.source.Origins;
import dev.waybill.api.source.RowPass;
import dev.waybill.api.type.Column;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.apache.arrow.vector.BigIntVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.types.pojo.Field;
import org.jspecify.annotations.Nullable;

/**
 * Reads a result that cannot be asked for again. A column is read in each of its ways that has held
 * every value so far, and a raw batch has a vector for each way.
 */
public final class ResultSetPass implements RowPass {
  /** One way to read a column, and its place among the vectors of a raw batch. */
  private record Way(Decoding decoding, int vector) {}

  private final ResultSet result;
  private final String description;
  private final LoadContext context;
  private final List<ResultColumn> described = new ArrayList<>();
  private final List<List<Way>> ways = new ArrayList<>();
  private final List<Field> rawFields = new ArrayList<>();
  private final List<Way> failed = new ArrayList<>();
  private long rowNumber;
  private int capacity = 1;
  private boolean ended;

  public ResultSetPass(
      ResultSet result,
      String description,
      Function<ResultColumn, List<Decoding>> decodings,
      LoadContext context)
      throws SQLException {
    this.result = result;
    this.description = description;
    this.context = context;
    ResultSetMetaData metadata = result.getMetaData();
    for (int index = 1; index <= metadata.getColumnCount(); index++) {
      ResultColumn column = ResultColumn.of(metadata, index, false);
      List<Way> possible = new ArrayList<>();
      for (Decoding decoding : decodings.apply(column)) {
        possible.add(new Way(decoding, rawFields.size()));
        rawFields.add(BatchLayout.field("c" + rawFields.size(), decoding.type()));
      }
      if (possible.isEmpty()) {
        throw new LoadException(
            ErrorCode.UNSUPPORTED_TYPE,
            "%s, column %s: the type %s cannot be read; cast it to text in the query"
                .formatted(
                    description, Texts.quote(column.name()), Texts.printable(column.typeName())));
      }
      described.add(column);
      ways.add(possible);
    }
  }

  public static LoadException failure(String place, SQLException cause) {
    String reason = Location.redactUrls(String.valueOf(cause.getMessage()));
    return new LoadException(
        ErrorCode.SOURCE_FAILED,
        "cannot read %s: %s".formatted(place, Texts.printable(reason)),
        cause);
  }

  @Override
  public List<Column> columns() {
    return columns(new ArrayList<>());
  }

  private List<Column> columns(List<String> notices) {
    List<Decoding> best = ways.stream().map(left -> left.get(0).decoding()).toList();
    return new ResultShape(described, best, List.of(), Set.of(), 0).columns(List.of(), notices);
  }

  @Override
  public List<String> notices() {
    List<String> notices = new ArrayList<>();
    columns(notices);
    return notices;
  }

  @Override
  public boolean dependsOnValues() {
    return rawFields.size() > ways.size();
  }

  @Override
  public @Nullable Batch next(List<Rejection> rejections) {
    if (ended) {
      return null;
    }
    List<FieldVector> vectors =
        rawFields.stream().map(field -> field.createVector(context.allocator())).toList();
    BigIntVector origins = new BigIntVector("origin", context.allocator());
    Batch unfinished = new Batch(0, vectors, origins, null);
    try {
      for (FieldVector vector : unfinished.allVectors()) {
        vector.setInitialCapacity(capacity);
        vector.allocateNew();
      }
      int rows = fill(vectors, origins, rejections);
      capacity = rows + 1;
      unfinished.allVectors().forEach(vector -> vector.setValueCount(rows));
      return new Batch(rows, vectors, origins, null);
    } catch (SQLException e) {
      unfinished.close();
      throw failure(Place.row(description, rowNumber).toString(), e);
    } catch (RuntimeException | Error e) {
      unfinished.close();
      throw e;
    }
  }

  /** A bad row ends the batch, which drops what was read of it. */
  private int fill(List<FieldVector> vectors, BigIntVector origins, List<Rejection> rejections)
      throws SQLException {
    int rows = 0;
    int column = 0;
    try {
      for (long room = context.batchBytes(); room > 0; rows++) {
        context.cancellation().throwIfCancelled();
        origins.setSafe(rows, Origins.of(0, ++rowNumber));
        if (!result.next()) {
          ended = true;
          break;
        }
        for (column = 0; column < ways.size(); column++) {
          room -= decode(column, vectors, rows);
        }
      }
    } catch (UndecodableValueException undecodable) {
      rejections.add(
          new Rejection(
              ErrorCode.VALUE_REFUSED,
              Place.row(description, rowNumber),
              described.get(column).name(),
              undecodable.reason().replace("in --select", "in the query"),
              null));
    }
    return rows;
  }

  /** Gives up the ways that do not hold the current value, unless that is all of them. */
  private long decode(int column, List<FieldVector> vectors, int row) throws SQLException {
    List<Way> left = ways.get(column);
    long bytes = 0;
    failed.clear();
    for (Way way : left) {
      try {
        FieldVector vector = vectors.get(way.vector());
        bytes += Long.BYTES + way.decoding().decoder().decode(result, column + 1, vector, row);
      } catch (UndecodableValueException undecodable) {
        failed.add(way);
        if (failed.size() == left.size()) {
          throw undecodable;
        }
      }
    }
    if (!failed.isEmpty()) {
      left.removeAll(failed);
    }
    return bytes;
  }

  @Override
  public Batch typed(Batch raw) {
    Set<Integer> chosen =
        ways.stream().map(left -> left.get(0).vector()).collect(Collectors.toSet());
    List<FieldVector> vectors = new ArrayList<>();
    for (int i = 0; i < rawFields.size(); i++) {
      if (chosen.contains(i)) {
        vectors.add(raw.vectors().get(i));
      } else {
        raw.vectors().get(i).close();
      }
    }
    return new Batch(raw.rowCount(), vectors, raw.origins(), null);
  }
}
