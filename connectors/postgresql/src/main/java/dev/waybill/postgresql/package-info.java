/** PostgreSQL: sessions, the catalogue, the COPY codec and the target built on them. */
@NullMarked
package dev.waybill.postgresql;

import org.jspecify.annotations.NullMarked;
