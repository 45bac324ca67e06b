package io.rocpulse.trace.csv;

import io.rocpulse.trace.sum.AgentTally;
import io.rocpulse.trace.sum.CounterTally;
import io.rocpulse.trace.sum.Hashes;
import io.rocpulse.trace.sum.Name;
import io.rocpulse.trace.sum.Recording;

/** One row per dispatch and counter: rocprofv3's {@code counter_collection}, and rocprof-compute's {@code pmc_perf}. */
final class CounterTable extends Table {
    private final FieldCache<Name> kernels;
    private final FieldCache<Name> counters;
    private final FieldCache<AgentTally> agents;
    private final int dispatchColumn;
    private final int processColumn;
    private final int valueColumn;

    CounterTable(Header header, Recording recording) {
        super(header, recording);
        kernels = cache(Column.KERNEL, recording.names()::kernel);
        counters = cache(Column.COUNTER, recording.names()::counter);
        agents = cache(Column.AGENT, recording::agent);
        dispatchColumn = header.place(Column.DISPATCH);
        processColumn = header.place(Column.PROCESS);
        valueColumn = header.place(Column.VALUE);
    }

    @Override
    void read(Fields row) {
        long start = start(row);
        long end = end(row);
        long process = processColumn == Header.ABSENT ? 0 : numbers.whole(row, processColumn);
        long dispatch = Hashes.pair(process, numbers.whole(row, dispatchColumn));
        double value = numbers.decimal(row, valueColumn);
        Name kernel = kernels.get(row);
        Name counter = counters.get(row);
        CounterTally tally = agents.get(row).counters();
        tally.dispatch(kernel, dispatch, start, end);
        if (!Double.isNaN(value)) {
            tally.value(counter, value);
        }
    }
}
