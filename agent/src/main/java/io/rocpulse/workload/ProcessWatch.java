package io.rocpulse.workload;

import io.rocpulse.gpu.Partition;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.LongSupplier;
import java.util.function.Supplier;

/** Keeps the latest scan, and withdraws it when the next is overdue, as when a read hangs in the driver. Thread-safe. */
final class ProcessWatch {
    private static final Duration PATIENCE = Duration.ofSeconds(10);
    private static final ProcessList NOT_YET =
            ProcessList.unknown(new Trouble("starting", "no scan has ended yet", ""));
    private static final ProcessList PAUSED =
            ProcessList.unknown(new Trouble("paused", "rocpulse is paused", "Run rocpulse resume."));
    private static final ProcessList STUCK = ProcessList.unknown(new Trouble(
            "stuck",
            "a scan has not returned, probably from the driver or from looking up a user name",
            "Look for a GPU hang in the kernel log, and try getent passwd."));

    private final ProcessSource source;
    private final Supplier<List<Partition>> partitions;
    private final LongSupplier nanoClock;
    private final ReentrantLock scanning = new ReentrantLock();
    private volatile boolean paused;
    private volatile long scanStartedAt;
    private volatile ProcessList latest = NOT_YET;

    ProcessWatch(ProcessSource source, Supplier<List<Partition>> partitions, LongSupplier nanoClock) {
        this.source = source;
        this.partitions = partitions;
        this.nanoClock = nanoClock;
        this.scanStartedAt = nanoClock.getAsLong();
    }

    /** Never blocks. */
    ProcessList latest() {
        if (paused) {
            return PAUSED;
        }
        boolean overdue = scanning.isLocked() && nanoClock.getAsLong() - scanStartedAt > PATIENCE.toNanos();
        return overdue ? STUCK : latest;
    }

    /** Scans on the caller's thread, unless an earlier scan is stuck. */
    ProcessList scan() {
        if (!lock()) {
            return STUCK;
        }
        try {
            if (paused) {
                return PAUSED;
            }
            ProcessList list = source.scan(partitions.get());
            latest = list;
            return list;
        } finally {
            scanning.unlock();
        }
    }

    /** @return false if a scan is still inside the driver */
    boolean pause() {
        paused = true;
        if (!lock()) {
            return false;
        }
        latest = NOT_YET;
        scanning.unlock();
        return true;
    }

    boolean paused() {
        return paused;
    }

    void resume() {
        paused = false;
    }

    private boolean lock() {
        if (!scanning.isLocked()) {
            scanStartedAt = nanoClock.getAsLong();
        }
        try {
            if (!scanning.tryLock(PATIENCE.toNanos(), TimeUnit.NANOSECONDS)) {
                return false;
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return false;
        }
        scanStartedAt = nanoClock.getAsLong();
        return true;
    }
}
