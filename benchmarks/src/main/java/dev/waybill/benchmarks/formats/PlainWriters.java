package dev.waybill.benchmarks.formats;

import java.io.BufferedOutputStream;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.LocalDate;
import java.time.LocalDateTime;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.DateDayVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.TimeStampVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ipc.ArrowFileWriter;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.ipc.ArrowStreamWriter;
import org.apache.arrow.vector.ipc.ArrowWriter;
import org.dhatim.fastexcel.Workbook;
import org.dhatim.fastexcel.Worksheet;
import org.duckdb.DuckDBResultSet;

/** The writers' baseline: DuckDB reads the rows, and Arrow or fastexcel writes them unchecked. */
public final class PlainWriters {
  private static final int BATCH_ROWS = 8192;

  private PlainWriters() {}

  /** Takes a query, and an {@code .xlsx} or {@code .arrow} file or {@code -} for a stream. */
  public static void main(String[] arguments) throws IOException, SQLException {
    String target = arguments[1];
    try (Connection connection =
            DriverManager.getConnection("jdbc:duckdb:;jdbc_stream_results=true");
        Statement statement = connection.createStatement();
        BufferAllocator allocator = new RootAllocator();
        DuckDBResultSet result = (DuckDBResultSet) statement.executeQuery(arguments[0]);
        ArrowReader rows = (ArrowReader) result.arrowExportStream(allocator, BATCH_ROWS);
        FileOutputStream out =
            target.equals("-")
                ? new FileOutputStream(FileDescriptor.out)
                : new FileOutputStream(target)) {
      if (target.endsWith(".xlsx")) {
        writeWorkbook(rows, new BufferedOutputStream(out));
        return;
      }
      VectorSchemaRoot root = rows.getVectorSchemaRoot();
      try (ArrowWriter writer =
          target.equals("-")
              ? new ArrowStreamWriter(root, null, out.getChannel())
              : new ArrowFileWriter(root, null, out.getChannel())) {
        while (rows.loadNextBatch()) {
          writer.writeBatch();
        }
      }
    }
  }

  private static void writeWorkbook(ArrowReader rows, OutputStream out) throws IOException {
    Workbook workbook = new Workbook(out, "Baseline", null);
    Worksheet sheet = workbook.newWorksheet("rows");
    VectorSchemaRoot root = rows.getVectorSchemaRoot();
    int columns = root.getFieldVectors().size();
    for (int column = 0; column < columns; column++) {
      sheet.inlineString(0, column, root.getVector(column).getName());
    }
    for (int top = 1; rows.loadNextBatch(); top += root.getRowCount()) {
      for (int column = columns - 1; column >= 0; column--) {
        writeColumn(root.getVector(column), sheet, top, column);
      }
      sheet.flush();
    }
    workbook.finish();
    out.flush();
  }

  private static void writeColumn(FieldVector values, Worksheet sheet, int top, int column) {
    for (int row = 0; row < values.getValueCount(); row++) {
      Object value = values.getObject(row);
      if (value instanceof Integer day && values instanceof DateDayVector) {
        sheet.value(top + row, column, LocalDate.ofEpochDay(day));
      } else if (value instanceof LocalDateTime moment) {
        sheet.value(top + row, column, moment);
      } else if (value instanceof Number number) {
        sheet.value(top + row, column, number);
      } else if (value != null) {
        sheet.inlineString(top + row, column, value.toString());
      }
    }
    if (values instanceof DateDayVector || values instanceof TimeStampVector) {
      sheet
          .range(top, column, top + values.getValueCount() - 1, column)
          .style()
          .format(values instanceof DateDayVector ? "yyyy-mm-dd" : "yyyy-mm-dd hh:mm:ss")
          .set();
    }
  }
}
