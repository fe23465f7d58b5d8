/**
 * The programs that prepare an installation: its completion, native libraries and class archive.
 */
@NullMarked
package dev.waybill.dist;

import org.jspecify.annotations.NullMarked;
