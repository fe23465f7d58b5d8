/** What a database has besides its rows, as a migration carries it. */
@NullMarked
package dev.waybill.api.schema;

import org.jspecify.annotations.NullMarked;
