package dev.waybill.engine.files;

import java.util.List;

/**
 * A file and how it was found.
 *
 * @param folders those of its folders that may name partitions, from the outermost
 * @param named whether the user named this very file, and not a folder, pattern or archive
 */
record ListedFile(StoredFile file, List<String> folders, boolean named) {}
