/** A migration's schema: read from one system's catalog, and written in another's DDL. */
@NullMarked
package dev.waybill.kit.sql.schema;

import org.jspecify.annotations.NullMarked;
