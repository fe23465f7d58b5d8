/** Google Cloud Storage. */
@NullMarked
package dev.waybill.gcs;

import org.jspecify.annotations.NullMarked;
