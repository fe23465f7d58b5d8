package dev.waybill.files.format.delimited;

import dev.waybill.api.options.FileOptions;
import dev.waybill.api.source.ReadRequest.Evidence;
import dev.waybill.files.format.typing.ColumnPlan;
import dev.waybill.files.format.typing.TypingRules;
import java.io.Serializable;
import java.util.BitSet;
import java.util.List;

/**
 * How the fields of all files become one table.
 *
 * @param plans one for each of the columns, also those that are not kept
 * @param unused the columns whose fields are not looked at. One that is neither kept nor unused is
 *     left out for having no values, and must have none
 * @param seen how much of the input the plans rest on
 * @param marksAbsent whether the rows end with the marks of the columns that their file lacks
 * @param rowBytes about the length of a record; 0 if unknown
 */
record DelimitedPlan(
    TableColumns columns,
    List<ColumnPlan> plans,
    BitSet kept,
    BitSet unused,
    TypingRules rules,
    FileOptions options,
    Evidence seen,
    boolean marksAbsent,
    int rowBytes)
    implements Serializable {}
