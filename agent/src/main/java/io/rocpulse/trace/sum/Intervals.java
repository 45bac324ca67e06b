package io.rocpulse.trace.sum;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.PriorityQueue;
import org.jspecify.annotations.Nullable;

/**
 * The union of intervals that arrive in any order. They are sorted in batches that fit the processor's cache, and each
 * batch is packed into about five bytes an interval, so that millions fit the daemon's heap.
 */
final class Intervals {
    private static final int BATCH = 8192;
    private static final int CHEAP_MOVES = 4;
    private static final int MOST_VARINT_BYTES = 9;

    private final Budget budget;
    private final List<byte[]> runs = new ArrayList<>();
    private long[] starts = {};
    private long[] ends = {};
    private int size;

    Intervals(Budget budget) {
        this.budget = budget;
    }

    /** Needs {@code 0 <= start <= end}. */
    void add(long start, long end) {
        if (size == starts.length) {
            makeRoom();
        }
        starts[size] = start;
        ends[size++] = end;
    }

    void addAll(Intervals other) {
        other.pack();
        runs.addAll(other.runs);
    }

    long length() {
        long length = 0;
        for (Cursor union = union(); union.next(); ) {
            length += union.end - union.start;
        }
        return length;
    }

    boolean isEmpty() {
        return size == 0 && runs.isEmpty();
    }

    Cursor union() {
        pack();
        return new Cursor(runs);
    }

    private void makeRoom() {
        if (size >= BATCH) {
            pack();
        } else {
            starts = budget.grow(starts, size);
            ends = budget.grow(ends, size);
        }
    }

    /** Starts and ends may be sorted apart: the union has a gap wherever the nth end precedes the start after it. */
    private void pack() {
        if (size == 0) {
            return;
        }
        sort(starts, size);
        sort(ends, size);
        byte[] packed = budget.scratch(2 * MOST_VARINT_BYTES * size);
        int length = 0;
        long previousEnd = 0;
        int first = 0;
        for (int i = 0; i < size; i++) {
            if (i + 1 == size || starts[i + 1] > ends[i]) {
                length = putVarint(packed, length, starts[first] - previousEnd);
                length = putVarint(packed, length, ends[i] - starts[first]);
                previousEnd = ends[i];
                first = i + 1;
            }
        }
        budget.take(length);
        runs.add(Arrays.copyOf(packed, length));
        size = 0;
    }

    /** By insertion while that is cheap, as it is for the nearly ordered rows of most traces. */
    private static void sort(long[] values, int size) {
        int movesLeft = CHEAP_MOVES * size;
        for (int i = 1; i < size && movesLeft > 0; i++) {
            long value = values[i];
            int at = i;
            for (; at > 0 && values[at - 1] > value; at--) {
                values[at] = values[at - 1];
            }
            values[at] = value;
            movesLeft -= i - at;
        }
        if (movesLeft <= 0) {
            Arrays.sort(values, 0, size);
        }
    }

    private static int putVarint(byte[] bytes, int offset, long value) {
        int at = offset;
        long rest = value;
        for (; rest >= 0x80; rest >>>= 7) {
            bytes[at++] = (byte) (rest | 0x80);
        }
        bytes[at] = (byte) rest;
        return at + 1;
    }

    /** Walks the union's disjoint intervals in order. */
    static final class Cursor {
        long start;
        long end;

        private final PriorityQueue<Run> waiting = new PriorityQueue<>();
        private @Nullable Run earliest;

        private Cursor(List<byte[]> runs) {
            for (byte[] packed : runs) {
                Run run = new Run(packed);
                run.next();
                waiting.add(run);
            }
            earliest = waiting.poll();
        }

        boolean next() {
            Run run = earliest;
            if (run == null) {
                return false;
            }
            start = run.start;
            end = run.end;
            while (run != null && run.start <= end) {
                end = Math.max(end, run.end);
                run = after(run);
            }
            earliest = run;
            return true;
        }

        /** Traces are nearly in order, so the same run usually stays earliest and the queue is left alone. */
        private @Nullable Run after(Run run) {
            if (run.next()) {
                Run rival = waiting.peek();
                if (rival == null || run.start <= rival.start) {
                    return run;
                }
                waiting.add(run);
            }
            return waiting.poll();
        }
    }

    private static final class Run implements Comparable<Run> {
        private final byte[] packed;
        private int at;
        private long start;
        private long end;

        Run(byte[] packed) {
            this.packed = packed;
        }

        boolean next() {
            if (at == packed.length) {
                return false;
            }
            start = end + varint();
            end = start + varint();
            return true;
        }

        private long varint() {
            long value = 0;
            for (int shift = 0; ; shift += 7) {
                byte part = packed[at++];
                value |= (long) (part & 0x7f) << shift;
                if (part >= 0) {
                    return value;
                }
            }
        }

        @Override
        public int compareTo(Run other) {
            return Long.compare(start, other.start);
        }
    }
}
