/**
 * What a connector says of one table: how its files are written, where they go, and how they
 * change.
 */
@NullMarked
package dev.waybill.kit.file.table;

import org.jspecify.annotations.NullMarked;
