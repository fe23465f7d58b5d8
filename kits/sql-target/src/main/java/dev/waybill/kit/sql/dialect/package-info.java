/**
 * What a connector tells the SQL kit about its database. Every method reports failures as {@code
 * LoadException}.
 */
@NullMarked
package dev.waybill.kit.sql.dialect;

import org.jspecify.annotations.NullMarked;
