package dev.waybill.compat;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class LoadArgumentsTest {
  @Test
  void printsForAShellWithoutSecrets() {
    LoadArguments arguments =
        new LoadArguments()
            .option("--to", "jdbc:sqlserver://db;user=ann;password={se;cret}")
            .option("--query", "-- all\nSELECT '$x'")
            .flag("--keep-keys")
            .source("postgresql://ann:secret@db/shop");

    assertThat(arguments)
        .hasToString(
            "waybill load postgresql://ann@db/shop --to 'jdbc:sqlserver://db;user=ann;password=***'"
                + " '--query=-- all\nSELECT '\\''$x'\\''' --keep-keys");
    assertThat(arguments.list()).startsWith("postgresql://ann:secret@db/shop");
  }

  @Test
  void sourceThatLooksLikeAnOptionStaysASource() {
    LoadArguments arguments = new LoadArguments().source("-a.csv").option("--jobs", "2");

    assertThat(arguments).hasToString("waybill load --jobs 2 -- -a.csv");
    arguments.toLoad().validate();
  }
}
