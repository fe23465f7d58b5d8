package dev.waybill.mongodb;

import dev.waybill.testkit.EdgeValues;
import dev.waybill.testkit.TestRows;
import dev.waybill.testkit.TestSource;
import dev.waybill.testkit.suite.SourceConformance;
import dev.waybill.testkit.suite.SystemUnderTest;
import java.sql.Blob;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.UUID;
import org.bson.BsonBinary;
import org.bson.Document;
import org.junit.jupiter.api.AfterEach;

@SystemUnderTest("MongoDB")
class MongoConformanceTest extends SourceConformance implements TestSource {
  private final TestDatabase server = new TestDatabase();

  @AfterEach
  void stop() {
    server.close();
  }

  @Override
  protected TestSource source() {
    return this;
  }

  @Override
  public void fill(String table, TestRows rows) {
    List<Document> documents = rows.map(MongoConformanceTest::document);
    if (documents.isEmpty()) {
      server.database.createCollection(table);
    } else {
      server.database.getCollection(table).insertMany(documents);
    }
  }

  private static Document document(ResultSet row) throws SQLException {
    Document document = new Document();
    for (int i = 1; i <= row.getMetaData().getColumnCount(); i++) {
      Object value = row.getObject(i);
      if (value instanceof Blob) {
        value = row.getBytes(i);
      } else if (value instanceof UUID id) {
        value = new BsonBinary(id);
      }
      document.put(row.getMetaData().getColumnName(i), value);
    }
    return document;
  }

  @Override
  public String location(String table) {
    return server.url();
  }

  /** Dates, Decimal128 and nested documents have edges of their own, in {@link MongoTypesTest}. */
  @Override
  public List<EdgeValues> edgeValues() {
    return EdgeValues.ofTypes(
        "BOOLEAN", "INTEGER", "BIGINT", "DOUBLE", "DECIMAL(18,2)", "VARCHAR", "BLOB", "UUID");
  }

  @Override
  public boolean declaresColumns() {
    return false;
  }
}
