package io.rocpulse.trace.csv;

import io.rocpulse.trace.sum.AgentTally;
import io.rocpulse.trace.sum.CounterTally;
import io.rocpulse.trace.sum.Name;
import io.rocpulse.trace.sum.Recording;
import java.util.ArrayList;
import java.util.List;

/** One row per dispatch. Legacy rocprof and older rocprof-compute add a column for each counter. */
final class KernelTable extends Table {
    private static final List<String> COUNTER_PREFIXES = List.of(
            "GRBM_", "SQ_", "SQC_", "TCC_", "TCP_", "TCA_", "TA_", "TD_", "SPI_", "CPC_", "CPF_", "GL1C_", "GL2C_");
    private static final List<String> DERIVED_COUNTERS = List.of(
            "FETCH_SIZE",
            "WRITE_SIZE",
            "FetchSize",
            "WriteSize",
            "L2CacheHit",
            "LDSBankConflict",
            "MfmaUtil",
            "OccupancyPercent",
            "VALUBusy",
            "VALUUtilization",
            "SALUBusy",
            "MemUnitBusy",
            "MemUnitStalled",
            "Wavefronts");

    private final FieldCache<Name> kernels;
    private final FieldCache<AgentTally> agents;
    private final List<CounterColumn> counters = new ArrayList<>();
    private final double[] values;
    private long rows;

    private record CounterColumn(int place, Name name) {}

    KernelTable(Header header, Recording recording) {
        super(header, recording);
        kernels = cache(Column.KERNEL, recording.names()::kernel);
        agents = cache(Column.AGENT, recording::agent);
        for (int place = 0; place < header.size(); place++) {
            if (isCounter(header.name(place))) {
                counters.add(new CounterColumn(place, recording.names().counter(header.name(place))));
            }
        }
        values = new double[counters.size()];
    }

    @Override
    void read(Fields row) {
        long start = start(row);
        long end = end(row);
        for (int i = 0; i < values.length; i++) {
            values[i] = numbers.decimal(row, counters.get(i).place);
        }
        Name kernel = kernels.get(row);
        AgentTally agent = agents.get(row);
        agent.dispatches().add(kernel, start, end);
        if (values.length > 0) {
            addCounters(agent.counters(), kernel, start, end);
        }
    }

    @Override
    int columnsUsed() {
        int last = counters.isEmpty() ? 0 : counters.get(counters.size() - 1).place;
        for (Column column : Layout.KERNELS.columns) {
            last = Math.max(last, header.place(column));
        }
        return last + 1;
    }

    private void addCounters(CounterTally tally, Name kernel, long start, long end) {
        tally.dispatch(kernel, rows++, start, end);
        for (int i = 0; i < values.length; i++) {
            if (!Double.isNaN(values[i])) {
                tally.value(counters.get(i).name, values[i]);
            }
        }
    }

    private static boolean isCounter(String column) {
        return DERIVED_COUNTERS.contains(column)
                || COUNTER_PREFIXES.contains(column.substring(0, column.indexOf('_') + 1));
    }
}
