package dev.waybill.rest;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.waybill.Load;
import dev.waybill.api.options.RestOptions;
import dev.waybill.testkit.BaseSourceSuite;
import dev.waybill.testkit.EdgeValues;
import dev.waybill.testkit.TestRows;
import java.net.URLEncoder;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;

class RestSuiteTest extends BaseSourceSuite {
  private static final int PER_PAGE = 1000;

  private final Api api = new Api();
  private final List<String> records = new CopyOnWriteArrayList<>();

  @AfterEach
  void stop() {
    api.close();
  }

  @Override
  protected void fill(String table, TestRows rows) {
    records.addAll(rows.json());
    api.serve(
        call -> {
          int first = call.count("offset", 0);
          List<String> page = records.subList(first, Math.min(first + PER_PAGE, records.size()));
          call.send(200, ("[" + String.join(",", page) + "]").getBytes(UTF_8));
        });
  }

  @Override
  protected Load from(String table) {
    return Load.from("rest:" + api.url("/" + URLEncoder.encode(table, UTF_8).replace("+", "%20")))
        .restOptions(RestOptions.builder().pageOffset("offset").build());
  }

  @Override
  protected List<EdgeValues> edgeValues() {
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
  protected boolean declaresColumns() {
    return false;
  }
}
