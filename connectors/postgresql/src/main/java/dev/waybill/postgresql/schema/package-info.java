/** A database's schema as a migration reads it: from the catalog, or through pg_dump. */
@NullMarked
package dev.waybill.postgresql.schema;

import org.jspecify.annotations.NullMarked;
