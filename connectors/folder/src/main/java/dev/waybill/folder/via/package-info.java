/** {@code --via}: files in a folder, which a database publishes as views or tables. */
@NullMarked
package dev.waybill.folder.via;

import org.jspecify.annotations.NullMarked;
