/** Decides each table's columns, types and write, before any row moves. */
@NullMarked
package dev.waybill.engine.plan;

import org.jspecify.annotations.NullMarked;
