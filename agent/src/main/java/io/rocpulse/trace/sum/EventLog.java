package io.rocpulse.trace.sum;

import io.rocpulse.trace.KernelClass;
import io.rocpulse.trace.TimelineEvent;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** Every single event, when the limits ask for a timeline; otherwise nothing. */
final class EventLog implements Iterable<TimelineEvent> {
    private static final int CHUNK = 512;

    private final Budget budget;
    private final boolean kept;
    private final List<Chunk> chunks = new ArrayList<>();

    private static final class Chunk {
        final long[] times = new long[2 * CHUNK];
        final Name[] names = new Name[CHUNK];
        final boolean ofKernels;
        int size;

        Chunk(boolean ofKernels) {
            this.ofKernels = ofKernels;
        }
    }

    EventLog(Budget budget) {
        this.budget = budget;
        this.kept = budget.limits().detail() == Limits.Detail.TIMELINE;
    }

    /** One log takes either kernels or other events, though logs of both kinds can be merged. */
    void add(Name name, boolean isKernel, long start, long end) {
        if (!kept) {
            return;
        }
        if (chunks.isEmpty() || chunks.get(chunks.size() - 1).size == CHUNK) {
            budget.take(CHUNK * (2L * Long.BYTES + Integer.BYTES));
            chunks.add(new Chunk(isKernel));
        }
        Chunk chunk = chunks.get(chunks.size() - 1);
        chunk.times[2 * chunk.size] = start;
        chunk.times[2 * chunk.size + 1] = end;
        chunk.names[chunk.size++] = name;
    }

    void addAll(EventLog other) {
        chunks.addAll(other.chunks);
    }

    @Override
    public Iterator<TimelineEvent> iterator() {
        return chunks.stream()
                .flatMap(chunk -> IntStream.range(0, chunk.size).mapToObj(i -> event(chunk, i)))
                .iterator();
    }

    private static TimelineEvent event(Chunk chunk, int index) {
        Name name = chunk.names[index];
        Optional<KernelClass> kernelClass = chunk.ofKernels ? Optional.of(name.kernelClass()) : Optional.empty();
        return new TimelineEvent(name.label(), kernelClass, chunk.times[2 * index], chunk.times[2 * index + 1]);
    }
}
