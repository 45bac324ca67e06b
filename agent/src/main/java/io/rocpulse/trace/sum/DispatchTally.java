package io.rocpulse.trace.sum;

import io.rocpulse.trace.Activity;
import io.rocpulse.trace.KernelClass;
import io.rocpulse.trace.Span;
import io.rocpulse.trace.TimeHistogram;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The kernels that ran on one agent. */
public final class DispatchTally implements Tally<DispatchTally> {
    final EventLog timeline;

    private final Budget budget;
    private final Footprint footprint = new Footprint();
    private final List<@Nullable KernelTally> byName = new ArrayList<>();
    private final Intervals collectives;
    private final Intervals others;
    private final Buckets durations = new Buckets();
    private long backwards;

    DispatchTally(Budget budget) {
        this.budget = budget;
        this.timeline = new EventLog(budget);
        this.collectives = new Intervals(budget);
        this.others = new Intervals(budget);
    }

    /** Times are not negative. A dispatch with no end, or one before its start, counts as a call that took no time. */
    public void add(Name kernel, long start, long end) {
        if (end < start || end == 0) {
            backwards += start > 0 ? 1 : 0;
            addTotal(kernel, 1, 0);
            return;
        }
        footprint.add(start, end);
        tallyOf(kernel).add(end - start);
        durations.add(end - start);
        (kernel.kernelClass() == KernelClass.COLLECTIVE ? collectives : others).add(start, end);
        timeline.add(kernel, true, start, end);
    }

    /** For statistics files, which have no single dispatches. */
    public void addTotal(Name kernel, long calls, long nanos) {
        footprint.addUntimed(Hashes.pair(kernel.id(), Hashes.pair(calls, nanos)));
        tallyOf(kernel).addTotal(calls, nanos);
    }

    @Override
    public Footprint footprint() {
        return footprint;
    }

    @Override
    public void merge(DispatchTally other) {
        for (KernelTally kernel : other.kernels()) {
            budget.pad(byName, kernel.name.id());
            KernelTally own = byName.get(kernel.name.id());
            if (own == null) {
                byName.set(kernel.name.id(), kernel);
            } else {
                own.merge(kernel);
            }
        }
        collectives.addAll(other.collectives);
        others.addAll(other.others);
        durations.addAll(other.durations);
        timeline.addAll(other.timeline);
        backwards += other.backwards;
    }

    List<KernelTally> kernels() {
        List<KernelTally> kernels = new ArrayList<>();
        for (KernelTally kernel : byName) {
            if (kernel != null) {
                kernels.add(kernel);
            }
        }
        return kernels;
    }

    /** How many dispatches ended before they started. */
    long backwards() {
        return backwards;
    }

    Optional<Activity> activity() {
        Intervals all = new Intervals(budget);
        all.addAll(collectives);
        all.addAll(others);
        Intervals.Cursor union = all.union();
        if (!union.next()) {
            return Optional.empty();
        }
        Buckets gaps = new Buckets();
        long first = union.start;
        long last = union.end;
        while (union.next()) {
            gaps.add(union.start - last);
            last = union.end;
        }
        TimeHistogram idle = gaps.histogram();
        long busy = last - first - idle.sumNanos();
        long collectiveOnly = collectives.isEmpty() ? 0 : busy - others.length();
        return Optional.of(new Activity(new Span(first, last), busy, collectiveOnly, durations.histogram(), idle));
    }

    private KernelTally tallyOf(Name kernel) {
        KernelTally tally = kernel.id() < byName.size() ? byName.get(kernel.id()) : null;
        if (tally == null) {
            tally = new KernelTally(kernel, budget);
            budget.pad(byName, kernel.id());
            byName.set(kernel.id(), tally);
        }
        return tally;
    }
}
