package io.rocpulse.otlp;

import io.rocpulse.log.ThrottledLog;
import io.rocpulse.metrics.Snapshot;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Pushes the latest snapshot at an interval, from its own thread. Nothing is queued: one push is all it holds. */
public final class Pusher implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Pusher.class);
    /** Loading the SDK takes a core for half a second, which the first scrape should not have to share. */
    private static final Duration READY_POLL = Duration.ofMillis(500);

    private static final Duration LAST_PUSH_PATIENCE = Duration.ofSeconds(1);

    private final Payload payload;
    private final PushCounters counters;
    private final StartTimes starts = new StartTimes();
    private final Semaphore changes = new Semaphore(0);
    private final Thread thread = new Thread(this::pushUntilClosed, "otlp");
    private final ThrottledLog failureLog = ThrottledLog.warnings(LOG);
    private volatile Receiver wanted;
    private volatile boolean closing;
    private Instant pushed = Snapshot.EMPTY.takenAt();

    public Pusher(Receiver receiver, Payload payload, PushCounters counters) {
        this.wanted = receiver;
        this.payload = payload;
        this.counters = counters;
    }

    public void start() {
        LOG.info("Pushing OTLP to {}", wanted.options());
        thread.setDaemon(true);
        thread.start();
    }

    /** Pushes there from now on. Series keep their start times. */
    public void switchTo(Receiver receiver) {
        if (!receiver.options().equals(wanted.options())) {
            LOG.info("Pushing OTLP to {}", receiver.options());
            wanted = receiver;
            changes.release();
        }
    }

    /** Gives the receiver a moment to take the last values. */
    @Override
    public void close() {
        closing = true;
        changes.release();
        try {
            thread.join(LAST_PUSH_PATIENCE.toMillis());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private void pushUntilClosed() {
        Receiver receiver = wanted;
        try {
            awaitReadings(receiver.options().interval());
            boolean last = false;
            while (!last) {
                last = closing;
                Snapshot snapshot = payload.latest().get();
                if (!receiver.equals(wanted)) {
                    receiver.close();
                    receiver = wanted;
                }
                long began = System.nanoTime();
                push(snapshot, receiver);
                if (!last) {
                    pause(receiver.options().interval().minusNanos(System.nanoTime() - began));
                }
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } finally {
            receiver.close();
        }
    }

    /** Not for longer than one interval: a first poll that hangs is worth reporting too. */
    private void awaitReadings(Duration interval) throws InterruptedException {
        boolean ready = false;
        for (Duration left = interval; !ready && !closing && !left.isNegative(); left = left.minus(READY_POLL)) {
            ready = payload.ready().getAsBoolean();
            pause(READY_POLL);
        }
    }

    private void pause(Duration time) throws InterruptedException {
        if (changes.tryAcquire(time.toNanos(), TimeUnit.NANOSECONDS)) {
            changes.drainPermits();
        }
    }

    private void push(Snapshot snapshot, Receiver receiver) {
        if (snapshot.families().isEmpty() || snapshot.takenAt().equals(pushed)) {
            return;
        }
        pushed = snapshot.takenAt();
        Optional<String> failure;
        try {
            failure = receiver.push(
                    measurementsOf(snapshot), pushed, payload.identity().get(), starts);
        } catch (RuntimeException e) {
            failure = Optional.of(e.toString());
        }
        failure.ifPresent(cause -> failureLog.log("OTLP push to " + receiver.options() + " failed: " + cause));
        counters.ended(failure);
    }

    private List<Measurements> measurementsOf(Snapshot snapshot) {
        List<Measurements> all = new ArrayList<>();
        snapshot.families()
                .forEach(family -> all.add(new Measurements(Instrument.of(family.metric()), family.series())));
        all.addAll(payload.conventions().apply(snapshot));
        return all;
    }
}
