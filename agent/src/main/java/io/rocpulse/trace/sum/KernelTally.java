package io.rocpulse.trace.sum;

import io.rocpulse.trace.KernelSummary;
import io.rocpulse.trace.Total;
import java.util.Optional;

/** One kernel's calls on one agent. */
final class KernelTally {
    final Name name;

    private final Budget budget;
    private final boolean keepsDurations;
    private long calls;
    private long nanos;
    private long[] durations = {};
    private int size;

    KernelTally(Name name, Budget budget) {
        budget.take(2 * Budget.ENTRY_BYTES);
        this.name = name;
        this.budget = budget;
        this.keepsDurations = budget.limits().detail() != Limits.Detail.TOTALS;
    }

    void add(long duration) {
        addTotal(1, duration);
        if (keepsDurations) {
            if (size == durations.length) {
                durations = budget.grow(durations, size);
            }
            durations[size++] = duration;
        }
    }

    void addTotal(long moreCalls, long moreNanos) {
        calls = Math.addExact(calls, moreCalls);
        nanos = Math.addExact(nanos, moreNanos);
    }

    void merge(KernelTally other) {
        addTotal(other.calls, other.nanos);
        if (size + other.size > durations.length) {
            durations = budget.grow(durations, size + other.size);
        }
        System.arraycopy(other.durations, 0, durations, size, other.size);
        size += other.size;
    }

    Total total() {
        return new Total(calls, nanos);
    }

    Optional<KernelSummary.Percentiles> percentiles() {
        if (size == 0) {
            return Optional.empty();
        }
        return Optional.of(new KernelSummary.Percentiles(
                Ranks.percentile(durations, size, 50), Ranks.percentile(durations, size, 99)));
    }
}
