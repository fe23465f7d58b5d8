package dev.waybill.postgresql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.api.Mode;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** TimescaleDB's layout, imitated: chunks inherit from their hypertable, in a schema of its own. */
@Timeout(120)
class HypertableTest extends SourceFixture {
  @BeforeEach
  void createHypertable() {
    database.execute(
        """
        create schema _timescaledb_internal; create table t (id int primary key, pad text);
        create table _timescaledb_internal._hyper_1_1_chunk () inherits (t);
        create table _timescaledb_internal._hyper_1_2_chunk () inherits (t);
        create table _timescaledb_internal.compress_hyper_2_3_chunk (data bytea);
        insert into _timescaledb_internal._hyper_1_1_chunk values (1), (2);
        insert into _timescaledb_internal._hyper_1_2_chunk values (3)""");
  }

  @Test
  void aHypertableIsOneTableWithAllItsRows() {
    copy().keepKeys().run();
    assertThat(idSummary("t")).containsExactly("3 3 3");
    assertThat(
            copied(
                "select count(*) from duckdb_constraints() where table_name = 't' and constraint_type = 'PRIMARY KEY'"))
        .containsExactly("1");

    assertThat(copy().fromTable("*.*").mode(Mode.REPLACE).run().tables()).hasSize(1);
    copy().exclude("_timescaledb_internal.*").mode(Mode.REPLACE).run();

    assertThat(idSummary("t")).containsExactly("3 3 3");
    assertThat(copied("select table_name from duckdb_tables() where schema_name <> '_waybill'"))
        .containsExactly("t");
  }

  @Test
  void chunksThatMayBeCompressedAreNotReadByPage() {
    database.execute(
        """
        create schema parts; create table parts.chunk () inherits (t);
        insert into parts.chunk select id, repeat('x', 1500) from generate_series(4, 12000) id;
        create schema timescaledb_information;
        create view timescaledb_information.hypertables as select 'public'::name hypertable_schema,
          't'::name hypertable_name, current_setting('application_name') = 'compressed' compression_enabled""");
    String byPage = "id, current_query() ~ ('ct' || 'id') paged";

    assertThat(
            copyFrom(database.url() + "?application_name=compressed").select(byPage).run().tables())
        .hasSize(1);
    copy().select(byPage).table("plain").run();

    assertThat(idSummary("t where not paged")).containsExactly("12000 12000 12000");
    assertThat(idSummary("plain where paged")).containsExactly("12000 12000 12000");
  }

  @Test
  void aLoadIntoAHypertableReachesItsChunks() {
    query("select 3 as id, 'new' as pad").mode(Mode.MERGE).key("id").run();
    assertThat(rows()).containsExactly("1|NULL", "2|NULL", "3|new");

    assertThat(report(replace("select 9 as id")).rowsRemoved()).isEqualTo(3);
    assertThat(rows()).containsExactly("9|NULL");
  }

  @Test
  void theSchemaOfAnExtensionIsLeftOutUnlessItIsNamed() {
    database.execute(
        "create extension citext; create schema own; alter extension citext add schema own; create table own.log as select 1 id");

    assertThat(copy().run().tables())
        .singleElement()
        .satisfies(
            t ->
                assertThat(t.notices())
                    .anyMatch(notice -> notice.contains("--from-table 'own.*'")));
    copy().fromTable("own.*").run();

    assertThat(copied("from own.log")).containsExactly("1");
  }
}
