package dev.waybill.jdbc.sqlite;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.waybill.api.batch.Utf8;
import dev.waybill.jdbc.read.UndecodableValueException;
import java.sql.ResultSet;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;
import org.sqlite.core.Codes;
import org.sqlite.core.CoreStatement;
import org.sqlite.core.DB;

/** How a value is taken as it is stored: a Long, a Double, a {@link StoredText} or a byte array. */
enum Fetch {
  /** For any connection, such as a caller's, and for a file in UTF-16. */
  THROUGH_JDBC {
    @Override
    @Nullable Object value(ResultSet result, int column) throws SQLException {
      Object value = result.getObject(column);
      if (value instanceof String text) {
        // The driver puts a replacement character for bytes that are no UTF-8.
        return text(text.indexOf('\uFFFD') < 0 ? text.getBytes(UTF_8) : result.getBytes(column));
      }
      return value instanceof Integer small ? (Object) small.longValue() : value;
    }
  },

  /**
   * For our own connection to a file in UTF-8. JDBC tells a value's kind only by making it, and a
   * String costs the driver a call back into Java and three copies.
   */
  AS_BYTES {
    @Override
    @Nullable Object value(ResultSet result, int column) throws SQLException {
      return ((CoreStatement) result.getStatement())
          .pointer.safeRun((library, statement) -> value(library, statement, column - 1));
    }

    private @Nullable Object value(DB library, long statement, int index) throws SQLException {
      return switch (library.column_type(statement, index)) {
        case Codes.SQLITE_INTEGER -> (Object) library.column_long(statement, index);
        case Codes.SQLITE_FLOAT -> (Object) library.column_double(statement, index);
        case Codes.SQLITE_TEXT -> text(library.column_blob(statement, index));
        case Codes.SQLITE_BLOB -> library.column_blob(statement, index);
        default -> null;
      };
    }
  };

  /** Returns null for NULL. */
  abstract @Nullable Object value(ResultSet result, int column) throws SQLException;

  private static StoredText text(byte[] bytes) {
    if (!Utf8.isValid(bytes, 0, bytes.length)) {
      throw UndecodableValueException.notUtf8(bytes);
    }
    return new StoredText(bytes);
  }
}
