package io.rocpulse.trace.csv;

import io.rocpulse.trace.sum.Name;
import io.rocpulse.trace.sum.Recording;
import java.util.Locale;

/** rocprofv3's {@code marker_api_trace}. The HIP and HSA traces have the same columns, and their rows are passed over. */
final class RangeTable extends Table {
    private final FieldCache<Boolean> isMarker;
    private final FieldCache<Name> names;

    RangeTable(Header header, Recording recording) {
        super(header, recording);
        isMarker =
                cache(Column.DOMAIN, domain -> domain.toUpperCase(Locale.ROOT).startsWith("MARKER_CORE"));
        names = cache(Column.FUNCTION, recording.names()::range);
    }

    @Override
    void read(Fields row) {
        long start = start(row);
        long end = end(row);
        if (start < end && isMarker.get(row)) {
            recording.ranges().add(names.get(row), start, end);
        }
    }
}
