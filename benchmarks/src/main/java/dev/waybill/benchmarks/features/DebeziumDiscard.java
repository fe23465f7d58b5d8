package dev.waybill.benchmarks.features;

import io.debezium.engine.DebeziumEngine;
import io.debezium.engine.format.SerializationFormat;
import java.io.StringReader;
import java.util.Properties;
import java.util.concurrent.atomic.AtomicLong;

/** Has Debezium's embedded engine read a slot, and discards its events. */
public final class DebeziumDiscard {
  private DebeziumDiscard() {}

  /**
   * Takes the port, the database, the slot's and the publication's name, and the number of events.
   */
  public static void main(String[] arguments) throws Exception {
    Properties settings = new Properties();
    settings.load(
        new StringReader(
            """
            name=discard
            topic.prefix=discard
            connector.class=io.debezium.connector.postgresql.PostgresConnector
            offset.storage=org.apache.kafka.connect.storage.MemoryOffsetBackingStore
            database.hostname=127.0.0.1
            database.user=postgres
            database.port=%s
            database.dbname=%s
            slot.name=%s
            publication.name=%3$s
            plugin.name=pgoutput
            snapshot.mode=no_data
            tombstones.on.delete=false"""
                .formatted(arguments[0], arguments[1], arguments[2])));
    AtomicLong left = new AtomicLong(Long.parseLong(arguments[3]));
    // Kafka Connect's own records are the cheapest form, as they are not converted.
    @SuppressWarnings("unchecked")
    Class<SerializationFormat<Object>> records =
        (Class<SerializationFormat<Object>>) Class.forName("io.debezium.embedded.Connect");
    DebeziumEngine.create(records)
        .using(settings)
        .using(
            (success, message, failure) -> {
              System.err.println(message + ": " + failure);
              Runtime.getRuntime().halt(1);
            })
        .notifying(
            (events, committer) -> {
              if (left.addAndGet(-events.size()) <= 0) {
                Runtime.getRuntime().halt(0);
              }
              committer.markBatchFinished();
            })
        .build()
        .run();
  }
}
