package example;

import dev.waybill.Load;
import dev.waybill.api.Mode;
import dev.waybill.api.Waybill;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Streams records into target/shop.duckdb, and commits them only if they add up. */
public final class LoadOrders {
  record Order(long id, LocalDate orderedOn, BigDecimal total, List<String> tags) {}

  private LoadOrders() {}

  public static void main(String[] arguments) {
    Stream<Order> orders = IntStream.rangeClosed(1, 100_000).mapToObj(LoadOrders::order);

    Waybill waybill =
        Load.from(orders::iterator, Order.class)
            .to("target/shop.duckdb")
            .table("orders")
            .mode(Mode.REPLACE)
            .check("count(*) = 100000 AND sum(total) = 50000500.00")
            .onProgress(progress -> System.err.println(progress.rows() + " rows"))
            .run();

    System.out.println("Loaded " + waybill.rowsLoaded() + " rows into " + waybill.target());
  }

  private static Order order(int id) {
    return new Order(
        id, LocalDate.of(2025, 1, 1).plusDays(id % 365), BigDecimal.valueOf(id, 2), List.of("web"));
  }
}
