/** The former contract of a target, until every connector has left it. */
@NullMarked
package dev.waybill.sql.legacy;

import org.jspecify.annotations.NullMarked;
