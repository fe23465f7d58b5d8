/**
 * The one way to reach files: {@link dev.waybill.files.io.FileIo}, over this machine's disks and
 * over object stores alike.
 */
@NullMarked
package dev.waybill.files.io;

import org.jspecify.annotations.NullMarked;
