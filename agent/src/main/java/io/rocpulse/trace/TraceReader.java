package io.rocpulse.trace;

import java.util.List;

/** Sums up profiler output. Implementations are safe for several threads at once. */
public interface TraceReader {
    /** Reads the files of one window or run, in any order. Each one's format is detected from its content. */
    TraceSummary read(List<TraceInput> inputs) throws TraceException;
}
