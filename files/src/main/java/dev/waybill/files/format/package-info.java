/** What file formats share: their contract, and their options. */
@NullMarked
package dev.waybill.files.format;

import org.jspecify.annotations.NullMarked;
