/** The commit of a manifest: what a connector sends, and the retries and outcomes around it. */
@NullMarked
package dev.waybill.kit.file.commit;

import org.jspecify.annotations.NullMarked;
