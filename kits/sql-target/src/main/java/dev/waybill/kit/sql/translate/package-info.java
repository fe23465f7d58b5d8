/** Translates one system's expressions and queries into another's, where the meaning stays. */
@NullMarked
package dev.waybill.kit.sql.translate;

import org.jspecify.annotations.NullMarked;
