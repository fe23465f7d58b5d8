package dev.waybill.postgresql.connect;

import dev.waybill.api.net.WatchedSockets;
import java.util.Properties;

/** Sockets that follow libpq's {@code keepalives} parameters. The driver makes this by its name. */
public final class KeepAliveSockets extends WatchedSockets {
  private static final String IDLE = "keepalives_idle";
  private static final String INTERVAL = "keepalives_interval";
  private static final String COUNT = "keepalives_count";
  private static final String ON = "tcpKeepAlive";

  // What Linux takes.
  private static final int MOST_SECONDS = 32_767;
  private static final int MOST_PROBES = 127;

  public KeepAliveSockets(Properties properties) {
    super(
        new KeepAlive(
            Boolean.parseBoolean(properties.getProperty(ON)),
            Integer.parseInt(properties.getProperty(IDLE)),
            Integer.parseInt(properties.getProperty(INTERVAL)),
            Integer.parseInt(properties.getProperty(COUNT))));
  }

  /** Has the driver use these sockets, unless the user named a factory. */
  static void configure(ConnectionParameters parameters, Properties properties) {
    String factory = KeepAliveSockets.class.getName();
    for (String name : new String[] {IDLE, INTERVAL, COUNT}) {
      if (parameters.get(name) != null && properties.containsKey("socketFactory")) {
        throw parameters.refusal(name, "has no effect with socketFactory; remove one of the two");
      }
    }
    properties.putIfAbsent("socketFactory", factory);
    KeepAlive usual = KeepAlive.USUAL;
    properties.putIfAbsent(ON, String.valueOf(parameters.number("keepalives", 1, 1) == 1));
    properties.put(
        IDLE, String.valueOf(parameters.number(IDLE, usual.idleSeconds(), MOST_SECONDS)));
    properties.put(
        INTERVAL,
        String.valueOf(parameters.number(INTERVAL, usual.intervalSeconds(), MOST_SECONDS)));
    properties.put(COUNT, String.valueOf(parameters.number(COUNT, usual.count(), MOST_PROBES)));
  }
}
