package dev.waybill.jdbc.read;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import dev.waybill.api.Cancellation;
import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadContext;
import dev.waybill.api.Place;
import dev.waybill.api.Rejection;
import dev.waybill.api.Texts;
import dev.waybill.api.batch.Batch;
import dev.waybill.api.batch.BatchLayout;
import dev.waybill.api.batch.BatchReader;
import dev.waybill.api.batch.ValueText;
import dev.waybill.api.net.Watch;
import dev.waybill.api.source.ReadAccount;
import dev.waybill.api.source.SampleMisledException;
import dev.waybill.api.source.Split;
import dev.waybill.api.type.Column;
import dev.waybill.jdbc.session.JdbcSession;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.StringJoiner;
import java.util.TreeMap;
import org.apache.arrow.vector.BaseVariableWidthVector;
import org.apache.arrow.vector.FieldVector;
import org.jspecify.annotations.Nullable;

/** Streams one split's result into batches that are bounded in bytes. */
final class ResultReader implements BatchReader {
  private static final int FIRST_CAPACITY = 256;
  private static final int BYTES_PER_VALUE = 8;

  private final JdbcScan scan;
  private final Split split;
  private final ReadAccount account;
  private final LoadContext context;
  private final Decoding.Decoder[] decoders;
  private final JdbcSession session;
  private @Nullable PreparedStatement statement;
  private @Nullable ResultSet result;
  private Cancellation.Registration watch = () -> {};
  private int capacity = FIRST_CAPACITY;
  private long weightLeft;
  private long bytes;
  private boolean ended;
  private boolean closed;

  ResultReader(JdbcScan scan, Split split, ReadAccount account) {
    this.scan = scan;
    this.split = split;
    this.account = account;
    context = scan.dialect().database().context();
    decoders =
        scan.shape().decodings().stream().map(Decoding::decoder).toArray(Decoding.Decoder[]::new);
    weightLeft = split.weight();
    session = scan.connections().take();
  }

  private ResultSet result() throws SQLException {
    if (result == null) {
      statement = session.connection().prepareStatement(split.selector());
      watch = session.watch(statement);
      statement.setFetchSize(scan.shape().fetchSize());
      result = statement.executeQuery();
    }
    return result;
  }

  @Override
  public @Nullable Batch next() {
    if (ended) {
      return null;
    }
    List<FieldVector> vectors = new ArrayList<>();
    try (Watch.Wait wait = session.waiting()) {
      for (Column column : scan.columns()) {
        FieldVector vector =
            BatchLayout.field(column.name(), column.type()).createVector(context.allocator());
        vectors.add(vector);
        vector.setInitialCapacity(capacity);
        vector.allocateNew();
      }
      int rows = fill(result(), vectors.toArray(FieldVector[]::new));
      vectors.forEach(vector -> vector.setValueCount(rows));
      capacity = Math.max(1, rows);
      long done = ended ? weightLeft : Math.min(bytes, weightLeft);
      weightLeft -= done;
      account.advance(done);
      if (ended) {
        scan.nulled().splitEnded(account);
      }
      Batch batch = Batch.of(rows, List.copyOf(vectors));
      vectors.clear();
      return batch;
    } catch (SQLException e) {
      throw scan.dialect()
          .database()
          .failure("cannot read " + scan.description(), e, ErrorCode.SOURCE_FAILED);
    } finally {
      vectors.forEach(FieldVector::close);
    }
  }

  private int fill(ResultSet from, FieldVector[] vectors) throws SQLException {
    int limit = context.batchBytes(vectors.length);
    int rows = 0;
    for (bytes = 0; bytes < limit; bytes += (long) BYTES_PER_VALUE * vectors.length) {
      if (!from.next()) {
        ended = true;
        scan.dialect().checkWarnings(requireNonNull(statement));
        break;
      }
      if (decode(from, vectors, rows)) {
        rows++;
      }
    }
    return rows;
  }

  /** Puts the current row into the vectors; false if it was set aside. */
  private boolean decode(ResultSet from, FieldVector[] vectors, int row) throws SQLException {
    NavigableMap<Integer, UndecodableValueException> failures = null;
    for (int i = 0; i < vectors.length; i++) {
      try {
        bytes += decoders[i].decode(from, i + 1, vectors[i], row);
      } catch (UndecodableValueException undecodable) {
        if (scan.shape().provisional().contains(i)) {
          throw new SampleMisledException(Place.somewhereIn(scan.description()));
        }
        if (undecodable.becomesNull()) {
          scan.nulled().count(scan.columns().get(i).name(), undecodable.problem());
        } else {
          failures = failures == null ? new TreeMap<>() : failures;
          failures.put(i, undecodable);
        }
      }
    }
    if (failures == null) {
      return true;
    }
    reject(vectors, row, failures);
    return false;
  }

  /** Sets a row aside, for the first of its values that do not fit, which are by column. */
  private void reject(
      FieldVector[] vectors, int row, NavigableMap<Integer, UndecodableValueException> failures) {
    StringJoiner key = new StringJoiner(", ", " at ", "").setEmptyValue("");
    StringJoiner json = new StringJoiner(",", "{", "}");
    for (int i = 0; i < vectors.length; i++) {
      Column column = scan.columns().get(i);
      vectors[i].setValueCount(row + 1);
      ValueText value = ValueText.of(vectors[i], column.type());
      UndecodableValueException undecodable = failures.get(i);
      if (scan.primaryKey().contains(column.name())) {
        key.add(
            column.name() + " = " + (undecodable != null ? undecodable.value() : value.text(row)));
      }
      json.add(
          jsonString(column.name())
              + ":"
              + (undecodable != null ? jsonString(undecodable.value()) : value.json(row)));
      // The next row takes this one's place.
      vectors[i].setNull(row);
      if (vectors[i] instanceof BaseVariableWidthVector varying) {
        varying.setLastSet(row - 1);
      }
    }
    account.reject(
        new Rejection(
            ErrorCode.VALUE_REFUSED,
            Place.somewhereIn(scan.description() + Texts.printable(key.toString())),
            scan.columns().get(failures.firstKey()).name(),
            failures.firstEntry().getValue().reason(),
            context.keepsRawText() ? json.toString() : null));
  }

  private static String jsonString(String text) {
    return '"' + new String(JsonStringEncoder.getInstance().quoteAsString(text)) + '"';
  }

  @Override
  public void close() {
    if (closed) {
      return;
    }
    closed = true;
    watch.close();
    if (ended || scan.connections().abandon(session)) {
      try (PreparedStatement finished = statement) {
        statement = null;
      } catch (SQLException e) {
        // The rows are read or given up, and a broken connection fails its next use.
      }
      scan.connections().release(session);
    }
  }
}
