/**
 * Publishes files and writes one snapshot to the catalog, unless another writer's conflicts with
 * it.
 */
@NullMarked
package dev.waybill.ducklake.commit;

import org.jspecify.annotations.NullMarked;
