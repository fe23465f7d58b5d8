package dev.waybill.rest;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.waybill.Load;
import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.Mode;
import dev.waybill.api.options.RestOptions;
import dev.waybill.testkit.DuckDbTestTarget;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** An API, and a DuckDB file to load it into. */
@Timeout(120)
abstract class RestTestBase {
  /** Set by the build. */
  static final String TOKEN_VARIABLE = "WAYBILL_TEST_TOKEN";

  static final String TOKEN = "t0ken/of+the=tests";

  final Api api = new Api();

  @SuppressWarnings("NullAway.Init")
  @TempDir
  Path folder;

  @AfterEach
  void stop() {
    api.close();
  }

  DuckDbTestTarget copy() {
    return new DuckDbTestTarget(folder.resolve("copy.duckdb"));
  }

  static RestOptions.Builder options() {
    return RestOptions.builder();
  }

  Load load(String path, RestOptions.Builder options) {
    return Load.from("rest:" + api.url(path))
        .to(copy().location())
        .restOptions(options.build())
        .mode(Mode.REPLACE)
        .jobs(2);
  }

  String ids() {
    return String.valueOf(copy().query("SELECT string_agg(id, ' ') FROM items").get(0));
  }

  static LoadException refusal(Load load) {
    LoadException refusal = catchThrowableOfType(LoadException.class, load::run);
    assertThat(refusal).isNotNull();
    return refusal;
  }

  static void assertRefused(Load load, ErrorCode code, String... words) {
    LoadException refusal = refusal(load);
    assertThat(refusal).hasMessageContainingAll(words);
    assertThat(refusal.code()).isEqualTo(code);
  }
}
