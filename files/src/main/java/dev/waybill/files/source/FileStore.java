package dev.waybill.files.source;

import dev.waybill.api.Location;

/** Where files are kept. */
interface FileStore {
  /** Adds the files at a location to a listing, in the order of their names, opening none. */
  void list(Location location, Listing listing);
}
