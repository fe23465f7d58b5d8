/** Durable and private files on a local disk, locks, and the names of files and folders. */
@NullMarked
package dev.waybill.files.disk;

import org.jspecify.annotations.NullMarked;
