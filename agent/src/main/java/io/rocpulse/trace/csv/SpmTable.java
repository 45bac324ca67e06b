package io.rocpulse.trace.csv;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.rocpulse.trace.sum.AgentTally;
import io.rocpulse.trace.sum.Name;
import io.rocpulse.trace.sum.Names;
import io.rocpulse.trace.sum.Recording;

/** SPM samples as {@code rocpd convert} writes them, with names like {@code SQ_WAVES[XCC: 0, SE: 1, Instance: 0]}. */
final class SpmTable extends Table {
    private final FieldCache<Instance> instances;
    private final FieldCache<AgentTally> agents;
    private final int dispatchColumn;
    private final int valueColumn;

    private record Instance(Name counter, long location) {}

    SpmTable(Header header, Recording recording) {
        super(header, recording);
        instances = cache(Column.COUNTER, text -> instance(text, recording.names()));
        agents = cache(Column.AGENT, recording::agent);
        dispatchColumn = header.place(Column.DISPATCH);
        valueColumn = header.place(Column.VALUE);
    }

    @Override
    void read(Fields row) {
        boolean deviceMode = row.from(dispatchColumn) == row.to(dispatchColumn);
        long dispatch = deviceMode ? 0 : numbers.whole(row, dispatchColumn);
        double value = numbers.decimal(row, valueColumn);
        Instance instance = instances.get(row);
        if (value >= 0) {
            agents.get(row).spm().add(dispatch, instance.counter, instance.location, (long) value);
        }
    }

    private static Instance instance(String text, Names names) {
        int bracket = text.indexOf('[');
        byte[] bytes = text.getBytes(UTF_8);
        return new Instance(
                names.counter(bracket < 0 ? text : text.substring(0, bracket)), Bytes.hash(bytes, 0, bytes.length));
    }
}
