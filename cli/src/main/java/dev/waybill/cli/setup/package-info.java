/** What is prepared when Waybill is packaged, so that it starts quickly. */
@NullMarked
package dev.waybill.cli.setup;

import org.jspecify.annotations.NullMarked;
