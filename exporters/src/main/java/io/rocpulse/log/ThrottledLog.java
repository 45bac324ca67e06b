package io.rocpulse.log;

import java.time.Duration;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import org.slf4j.Logger;

/** Passes on one line per period about one repeating fault, and says how many it held back. Thread-safe. */
public final class ThrottledLog {
    private static final Duration USUAL_PERIOD = Duration.ofMinutes(5);

    private final Consumer<String> sink;
    private final long periodNanos;
    private final LongSupplier nanoClock;
    private final Object lock = new Object();
    private long quietUntil;
    private long heldBack;

    public ThrottledLog(Consumer<String> sink, Duration period, LongSupplier nanoClock) {
        this.sink = sink;
        this.periodNanos = period.toNanos();
        this.nanoClock = nanoClock;
        this.quietUntil = nanoClock.getAsLong();
    }

    public static ThrottledLog warnings(Logger logger) {
        return new ThrottledLog(logger::warn, USUAL_PERIOD, System::nanoTime);
    }

    public void log(String line) {
        long skipped;
        synchronized (lock) {
            long now = nanoClock.getAsLong();
            if (now - quietUntil < 0) {
                heldBack++;
                return;
            }
            quietUntil = now + periodNanos;
            skipped = heldBack;
            heldBack = 0;
        }
        sink.accept(skipped == 0 ? line : line + " (and " + skipped + " more since the last such line)");
    }
}
