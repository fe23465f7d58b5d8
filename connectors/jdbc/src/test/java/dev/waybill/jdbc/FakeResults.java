package dev.waybill.jdbc;

import dev.waybill.api.batch.BatchLayout;
import dev.waybill.api.batch.ValueText;
import dev.waybill.api.type.DataType;
import dev.waybill.jdbc.read.Decoding;
import dev.waybill.jdbc.read.Decodings;
import dev.waybill.jdbc.read.UndecodableValueException;
import dev.waybill.jdbc.type.JdbcColumnType;
import java.lang.reflect.Proxy;
import java.math.BigDecimal;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.LocalDateTime;
import java.util.List;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.FieldVector;

/** Decodes values as a driver would give them, for the databases that no test can start. */
public final class FakeResults {
  private FakeResults() {}

  /** The type and text of a value, read in the first of these ways that holds it. */
  public static String read(List<Decoding> ways, Object value) throws SQLException {
    ResultSet result =
        (ResultSet)
            Proxy.newProxyInstance(
                FakeResults.class.getClassLoader(),
                new Class<?>[] {ResultSet.class},
                (proxy, method, arguments) -> method.getName().equals("wasNull") ? false : value);
    for (Decoding way : ways) {
      try (BufferAllocator allocator = new RootAllocator();
          FieldVector vector = BatchLayout.field("v", way.type()).createVector(allocator)) {
        way.decoder().decode(result, 1, vector, 0);
        return way.type() + " " + ValueText.of(vector, way.type()).text(0);
      } catch (UndecodableValueException e) {
        // On to the next way.
      }
    }
    return "refused";
  }

  /** What a type's rule says of a value that a decoding puts into a vector. */
  public static String refusal(JdbcColumnType type, Decoding value) throws SQLException {
    try (BufferAllocator allocator = new RootAllocator();
        FieldVector vector = vector(value, allocator)) {
      return type.rule().refusal(vector, 0);
    }
  }

  /** A vector of a decoding's constant value and a NULL. */
  public static FieldVector vector(Decoding value, BufferAllocator allocator) throws SQLException {
    FieldVector vector = BatchLayout.field("v", value.type()).createVector(allocator);
    value.decoder().decode(null, 1, vector, 0);
    vector.setValueCount(2);
    return vector;
  }

  public static Decoding text(String text) {
    return Decodings.text(DataType.VARCHAR, (result, column) -> text);
  }

  public static Decoding timestamp(String type, String text) {
    return Decodings.timestamp(DataType.parse(type), (result, column) -> LocalDateTime.parse(text));
  }

  public static Decoding decimal(String type, String text) {
    return Decodings.decimal(DataType.parse(type), (result, column) -> new BigDecimal(text));
  }
}
