/** SQLite files. */
@NullMarked
package dev.waybill.jdbc.sqlite;

import org.jspecify.annotations.NullMarked;
