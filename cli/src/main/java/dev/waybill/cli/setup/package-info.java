/** What the launcher prepares once, so that every later start is quick. */
@NullMarked
package dev.waybill.cli.setup;

import org.jspecify.annotations.NullMarked;
