package dev.waybill.files.format.json;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.Load;
import dev.waybill.Replay;
import dev.waybill.api.ErrorCode;
import dev.waybill.api.Mode;
import dev.waybill.files.source.FileLoads;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

class FlattenTest extends FileLoads {
  private Load flat(String lines) throws IOException {
    return flat(write("a.jsonl", lines.replace('\'', '"').replace('~', '\n')));
  }

  private static Load flat(Path file) {
    return Load.from(file).mode(Mode.APPEND).fileOptions(options -> options.flatten(true));
  }

  @Test
  void membersBecomeColumnsAtAnyDepthAndListsStayWhole() throws Exception {
    load(
        flat(
            "{'id':1,'a':{'b':1,'c':{'d':'x\\n'},'l':[{'z':{'y':1}}]},'e':null}~{'id':2,'a':null}~{'a':{},'id':3}"));
    assertThat(columns())
        .containsExactly(
            "id BIGINT",
            "a_b BIGINT",
            "a_c_d VARCHAR",
            "a_l STRUCT(z STRUCT(y BIGINT))[]",
            "e VARCHAR");
    assertThat(rows())
        .containsExactly(
            "1|1|x\n|[{'z': {'y': 1}}]|null", "2|null|null|null|null", "3|null|null|null|null");
  }

  @Test
  void laterNightsKeepSpellingsAndMergeByMember() throws Exception {
    load(
        flat(
            "{'id':1,'a':{'v':'x','n':1}}~{'id':2,'a':{'v':'y','n':2}}~{'id':3,'a':{'v':'z','n':3}}"));
    load(flat("{'id':1,'a':{'v':1.10}}").mode(Mode.MERGE).key("id"));
    load(flat("{'id':2,'a':null}~{'id':3,'a':{}}").mode(Mode.MERGE).key("id"));
    assertThat(query("FROM t ORDER BY id")).containsExactly("1|1.10|1", "2|null|null", "3|z|3");
  }

  @Test
  void aLateMemberAndALateScalarAreNotLost() throws Exception {
    load(
        flat(
            "{'a':{'b':'some text that fills the sample soon'}}~".repeat(60_000)
                + "{'a':{'c':1}}~{'a':5}"));
    assertThat(query("SELECT count(a_b), sum(a_c), sum(a) FROM t")).containsExactly("60000|1|5");
  }

  @Test
  void selectWhereTypesAndReplaySeeTheFlatColumns() throws Exception {
    Path rejects = targetFolder.resolve("bad.jsonl");
    load(
        flat("{'a':{'n':1,'m':{'k':1}}}~{'a':{'n':'x'}}~{'a':{'n':0}}")
            .type("a_n", "INTEGER")
            .type("a_m", "JSON")
            .where("a_n > 0")
            .rejects(rejects));
    Files.writeString(rejects, Files.readString(rejects).replace("\\\"x\\\"}", "2}"));
    Replay.of(rejects).run(load -> load.to(target()).allowEmpty());
    assertThat(rows()).containsExactly("1|{\"k\":1}", "2|null");
  }

  @Test
  void membersThatWouldShareANameAreRefusedInAnyLetterCase() throws Exception {
    assertRefused(flat("{'a_B':1}~{'a':{'b':2}}"), ErrorCode.COLUMN_MISMATCH, "line 2", "a=JSON");
  }

  @Test
  void structsOfOtherSourcesAreFlattenedToo() throws Exception {
    Path file =
        parquet(
            "a.parquet",
            "SELECT i AS id, CASE WHEN i > 0 THEN {'b c': i, 'd': {'e': [i]}} END AS a FROM range(3) t(i)");
    load(flat(file).where("\"a_b c\" IS DISTINCT FROM 1").type("a_b c", "VARCHAR"));
    assertThat(columns()).containsExactly("id BIGINT", "a_b c VARCHAR", "a_d_e BIGINT[]");
    assertThat(rows()).containsExactly("0|null|null", "2|2|[2]");
    assertRefused(
        flat(parquet("b.parquet", "SELECT {'b': 1} AS a, 2 AS a_b")),
        ErrorCode.COLUMN_MISMATCH,
        "\"a.b\"",
        "a=JSON");
  }
}
