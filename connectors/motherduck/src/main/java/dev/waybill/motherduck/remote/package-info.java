/** {@code --remote}: the service reads a store's files itself, so no row passes through here. */
@NullMarked
package dev.waybill.motherduck.remote;

import org.jspecify.annotations.NullMarked;
