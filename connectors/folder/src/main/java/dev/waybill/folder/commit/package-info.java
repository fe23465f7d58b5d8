/** The two ways to commit to a folder: by renames on a disk, and by a journal in a store. */
@NullMarked
package dev.waybill.folder.commit;

import org.jspecify.annotations.NullMarked;
