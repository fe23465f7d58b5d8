/** What the command prints: waybills, progress and the rows of queries. */
@NullMarked
package dev.waybill.cli.output;

import org.jspecify.annotations.NullMarked;
