package io.rocpulse.metrics;

import java.util.List;

/**
 * Turns the latest state of one subject into series. Called from one thread, once per snapshot; it reads memory only
 * and never blocks.
 */
public interface Collector {
    /** Every metric that {@link #collect} can add. */
    List<Metric> metrics();

    void collect(SnapshotBuilder out);
}
