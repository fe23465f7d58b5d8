package dev.waybill.api.source;

import java.util.List;

/** An open source. It holds one consistent view of its tables until it is closed. */
public interface Source extends AutoCloseable {
  /** The selected tables; never empty. */
  List<SourceTable> tables();

  @Override
  void close();
}
