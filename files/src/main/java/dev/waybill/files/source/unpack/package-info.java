/** Gives the content of listed files that are compressed or in archives. */
@NullMarked
package dev.waybill.files.source.unpack;

import org.jspecify.annotations.NullMarked;
