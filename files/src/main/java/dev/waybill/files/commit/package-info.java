/** What loads leave beside their files, and how a reader tells the committed files by it. */
@NullMarked
package dev.waybill.files.commit;

import org.jspecify.annotations.NullMarked;
