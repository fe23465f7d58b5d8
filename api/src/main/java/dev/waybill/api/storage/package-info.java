/**
 * Object stores and web servers. Callers use {@link dev.waybill.api.storage.ObjectStore}; a
 * vendor's module implements {@link dev.waybill.api.storage.StoreConnector} and {@link
 * dev.waybill.api.storage.StoreClient}.
 */
@NullMarked
package dev.waybill.api.storage;

import org.jspecify.annotations.NullMarked;
