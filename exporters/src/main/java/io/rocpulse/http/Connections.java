package io.rocpulse.http;

import io.netty.channel.Channel;
import io.netty.channel.EventLoop;
import java.time.Duration;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/**
 * Bounds what clients can hold: connections, time, and the memory of answers that they do not read. At a limit the
 * client that has been still for longest is dropped, never the newcomer, so stalled clients cannot shut out a scrape.
 * Used on the server's thread only.
 */
final class Connections {
    static final long MAX_UNSENT_BYTES = 8L << 20;

    private final EventLoop loop;
    private final HttpCounters counters;
    /** When each last began or finished something, oldest first. A trickle of bytes does not count. */
    private final Map<Channel, Long> movedAt = new LinkedHashMap<>();

    private final Map<Channel, Response> sending = new HashMap<>();
    private final IdentityHashMap<Response, Integer> readers = new IdentityHashMap<>();
    private long unsentBytes;
    private int maxConnections;
    private long idleNanos;
    private boolean sweepPending;

    Connections(EventLoop loop, HttpCounters counters) {
        this.loop = loop;
        this.counters = counters;
    }

    void limit(int connections, Duration idleTimeout) {
        maxConnections = connections;
        idleNanos = idleTimeout.toNanos();
    }

    void opened(Channel channel) {
        while (movedAt.size() >= maxConnections) {
            drop(movedAt.keySet().iterator().next(), HttpCounters.Drop.CONNECTIONS);
        }
        movedAt.put(channel, System.nanoTime());
        sweepIn(idleNanos);
    }

    void beganSending(Channel channel, Response response) {
        if (!moved(channel)) {
            return;
        }
        sending.put(channel, response);
        if (readers.merge(response, 1, Integer::sum) == 1) {
            unsentBytes += response.sharedBody().length;
        }
        while (unsentBytes > MAX_UNSENT_BYTES && readers.size() > 1) {
            drop(
                    movedAt.keySet().stream()
                            .filter(sending::containsKey)
                            .findFirst()
                            .orElseThrow(),
                    HttpCounters.Drop.UNREAD);
        }
    }

    void finishedSending(Channel channel) {
        release(channel);
        moved(channel);
    }

    void closed(Channel channel) {
        release(channel);
        movedAt.remove(channel);
    }

    void drop(Channel channel, HttpCounters.Drop reason) {
        if (movedAt.containsKey(channel)) {
            counters.dropped(reason);
        }
        closed(channel);
        // From the pipeline's head, so that TLS does not wait to say goodbye to a client that reads nothing.
        var unused = channel.pipeline().firstContext() == null
                ? channel.close()
                : channel.pipeline().firstContext().close();
    }

    private boolean moved(Channel channel) {
        boolean open = movedAt.remove(channel) != null;
        if (open) {
            movedAt.put(channel, System.nanoTime());
        }
        return open;
    }

    private void release(Channel channel) {
        Response response = sending.remove(channel);
        if (response != null && readers.computeIfPresent(response, (key, n) -> n == 1 ? null : n - 1) == null) {
            unsentBytes -= response.sharedBody().length;
        }
    }

    private void sweepIn(long nanos) {
        if (!sweepPending) {
            sweepPending = true;
            var unused = loop.schedule(this::sweep, nanos, TimeUnit.NANOSECONDS);
        }
    }

    private void sweep() {
        sweepPending = false;
        while (!movedAt.isEmpty()) {
            Map.Entry<Channel, Long> oldest = movedAt.entrySet().iterator().next();
            long left = oldest.getValue() + idleNanos - System.nanoTime();
            if (left > 0) {
                sweepIn(left);
                return;
            }
            drop(oldest.getKey(), HttpCounters.Drop.IDLE);
        }
    }
}
