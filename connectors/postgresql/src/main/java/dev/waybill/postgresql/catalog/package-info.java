/** What the server's catalog says of tables, types, sequences, privileges and publications. */
@NullMarked
package dev.waybill.postgresql.catalog;

import org.jspecify.annotations.NullMarked;
