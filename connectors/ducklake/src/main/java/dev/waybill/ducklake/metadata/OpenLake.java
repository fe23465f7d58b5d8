package dev.waybill.ducklake.metadata;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadContext;
import dev.waybill.api.LoadException;
import dev.waybill.api.options.LakeOptions;
import dev.waybill.ducklake.catalog.CatalogAddress;

/**
 * A lake that is about to be changed.
 *
 * @param metadata the snapshot on which the change is planned
 */
public record OpenLake(
    CatalogAddress address,
    LakeStore store,
    LakeMetadata metadata,
    LakeOptions options,
    LoadContext context) {
  /** Opens a lake that must exist, at its latest snapshot. */
  public static OpenLake existing(CatalogAddress address, LakeOptions options) {
    LoadContext context = address.context();
    LakeStore store = new LakeStore(context);
    LakeMetadata metadata =
        address.read(catalog -> LakeMetadata.readToChange(catalog, address, context));
    store.requireSame(options.dataPath(), metadata.dataPath(), address);
    return new OpenLake(address, store, metadata, options, context);
  }

  public LakeFileNames fileNames() {
    return LakeFileNames.of(address.identity() + metadata.uuid());
  }

  /** The same lake, to plan on another snapshot. */
  public OpenLake at(LakeMetadata other) {
    return new OpenLake(address, store, other, options, context);
  }

  /** Refuses a change that lacks the message which the lake requires of each. */
  public void requireMessage() {
    if (metadata.requiresMessage() && options.message() == null) {
      throw new LoadException(
          ErrorCode.INVALID_OPTION,
          address + " requires a message with each commit; give one with --message");
    }
  }
}
