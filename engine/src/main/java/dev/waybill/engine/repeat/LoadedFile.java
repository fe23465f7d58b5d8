package dev.waybill.engine.repeat;

import java.util.List;

/**
 * A file that a load with {@code --new-files} has dealt with.
 *
 * @param digest of its content; empty where the first release loaded it
 * @param filenames what the table's column of files says of its rows; empty if it has no such
 *     column
 * @param setAside whether it could not be read, so that the table has none of its rows
 */
public record LoadedFile(String version, String digest, List<String> filenames, boolean setAside) {}
