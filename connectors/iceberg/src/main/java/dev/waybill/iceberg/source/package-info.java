/** Tables as a source: from a snapshot's manifests to the files that are read. */
@NullMarked
package dev.waybill.iceberg.source;

import org.jspecify.annotations.NullMarked;
