package dev.waybill.rest;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.waybill.Load;
import dev.waybill.api.options.RestOptions;
import dev.waybill.testkit.EdgeValues;
import dev.waybill.testkit.TestRows;
import dev.waybill.testkit.TestSource;
import dev.waybill.testkit.suite.SourceConformance;
import dev.waybill.testkit.suite.SystemUnderTest;
import java.net.URLEncoder;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;

@SystemUnderTest("REST")
class RestConformanceTest extends SourceConformance implements TestSource {
  private static final int PER_PAGE = 1000;

  private final Api api = new Api();
  private final List<String> records = new CopyOnWriteArrayList<>();

  @AfterEach
  void stop() {
    api.close();
  }

  @Override
  protected TestSource source() {
    return this;
  }

  @Override
  public void fill(String table, TestRows rows) {
    records.addAll(rows.json());
    api.serve(
        call -> {
          int first = call.count("offset", 0);
          List<String> page = records.subList(first, Math.min(first + PER_PAGE, records.size()));
          call.send(200, ("[" + String.join(",", page) + "]").getBytes(UTF_8));
        });
  }

  @Override
  public String location(String table) {
    return "rest:" + api.url("/" + URLEncoder.encode(table, UTF_8).replace("+", "%20"));
  }

  @Override
  public Load from(String table) {
    return Load.from(location(table))
        .restOptions(RestOptions.builder().pageOffset("offset").build());
  }

  @Override
  public List<EdgeValues> edgeValues() {
    return EdgeValues.ofTypes(
        "BOOLEAN",
        "BIGINT",
        "HUGEINT",
        "VARCHAR",
        "INTEGER[]",
        "VARCHAR[]",
        "INTEGER[][]",
        "STRUCT(id BIGINT, \"a b\" VARCHAR[])");
  }

  @Override
  public boolean declaresColumns() {
    return false;
  }
}
