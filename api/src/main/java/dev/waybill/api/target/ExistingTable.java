package dev.waybill.api.target;

import dev.waybill.api.TableName;
import java.util.List;

/**
 * A table as the target has it.
 *
 * @param name as the target spells it
 */
public record ExistingTable(TableName name, List<ExistingColumn> columns) {}
