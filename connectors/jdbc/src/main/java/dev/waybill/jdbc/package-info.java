/** Databases that are reached through JDBC: one reader, one writer, and a package per dialect. */
@NullMarked
package dev.waybill.jdbc;

import org.jspecify.annotations.NullMarked;
