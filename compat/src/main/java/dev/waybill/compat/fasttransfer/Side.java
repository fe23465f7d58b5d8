package dev.waybill.compat.fasttransfer;

/** The flags that name one end of a transfer. */
record Side(
    Flag type,
    Flag connectString,
    Flag server,
    Flag user,
    Flag password,
    Flag trusted,
    Flag database) {
  static final Side SOURCE =
      new Side(
          Flag.SOURCE_TYPE,
          Flag.SOURCE_CONNECT_STRING,
          Flag.SOURCE_SERVER,
          Flag.SOURCE_USER,
          Flag.SOURCE_PASSWORD,
          Flag.SOURCE_TRUSTED,
          Flag.SOURCE_DATABASE);
  static final Side TARGET =
      new Side(
          Flag.TARGET_TYPE,
          Flag.TARGET_CONNECT_STRING,
          Flag.TARGET_SERVER,
          Flag.TARGET_USER,
          Flag.TARGET_PASSWORD,
          Flag.TARGET_TRUSTED,
          Flag.TARGET_DATABASE);
}
