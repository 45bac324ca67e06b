package io.rocpulse.trace.csv;

import io.rocpulse.trace.CopyDirection;
import io.rocpulse.trace.sum.AgentTally;
import io.rocpulse.trace.sum.CopyTally;
import io.rocpulse.trace.sum.Recording;
import java.util.Optional;

/** rocprofv3's {@code memory_copy_trace}, which has no sizes. */
final class CopyTable extends Table {
    private final FieldCache<Optional<CopyDirection>> directions;
    private final FieldCache<AgentTally> sources;
    private final FieldCache<AgentTally> destinations;

    CopyTable(Header header, Recording recording) {
        super(header, recording);
        directions = cache(Column.DIRECTION, CopyDirection::named);
        sources = cache(Column.SOURCE, recording::agent);
        destinations = cache(Column.DESTINATION, recording::agent);
    }

    @Override
    void read(Fields row) {
        long start = start(row);
        long end = end(row);
        CopyDirection direction = directions.get(row).orElse(null);
        if (direction != null) {
            AgentTally gpu = (direction.belongsToDestination() ? destinations : sources).get(row);
            gpu.copies().add(direction, start, end, CopyTally.UNKNOWN_SIZE);
        }
    }
}
