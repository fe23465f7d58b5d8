package dev.waybill.api.connector;

import java.util.ArrayList;
import java.util.List;
import java.util.ServiceLoader;

/** The connectors on the class path. They are looked for once, as that searches every jar. */
final class InstalledConnectors {
  static final List<Connector> ALL = load();

  private InstalledConnectors() {}

  private static List<Connector> load() {
    List<Connector> found = new ArrayList<>();
    for (Connector connector :
        ServiceLoader.load(Connector.class, Connector.class.getClassLoader())) {
      found.add(connector);
    }
    return List.copyOf(found);
  }
}
