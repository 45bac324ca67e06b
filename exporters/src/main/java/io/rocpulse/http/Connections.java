package io.rocpulse.http;

import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.EventLoop;
import java.time.Duration;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Bounds what clients can hold: connections, time, and the memory of answers that they do not read. At a limit the
 * client that has been still for longest is dropped, never the newcomer, so stalled clients cannot shut out a scrape.
 * Used on the server's thread only.
 */
final class Connections {
    private static final long MAX_UNSENT_BYTES = 2L << 20;
    /** However large they are, so that the scrapers of a node with many series do not drop each other. */
    static final int ANSWERS_ALWAYS_ALLOWED = 4;

    private final EventLoop loop;
    private final HttpCounters counters;
    /** When each last began or finished something, oldest first. A trickle of bytes does not count. */
    private final Map<Channel, Long> movedAt = new LinkedHashMap<>();

    private final Map<Channel, Response> sending = new HashMap<>();
    private final IdentityHashMap<Response, Integer> readers = new IdentityHashMap<>();
    private long unsentBytes;
    private int maxConnections;
    private long idleNanos;
    private @Nullable Future<?> nextSweep;

    Connections(EventLoop loop, HttpCounters counters) {
        this.loop = loop;
        this.counters = counters;
    }

    void limit(int connections, Duration idleTimeout) {
        maxConnections = connections;
        idleNanos = idleTimeout.toNanos();
        if (nextSweep != null) {
            nextSweep.cancel(false);
            sweep();
        }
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
        while (unsentBytes > MAX_UNSENT_BYTES && readers.size() > ANSWERS_ALWAYS_ALLOWED) {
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
        close(channel);
    }

    void closeAll() {
        List.copyOf(movedAt.keySet()).forEach(this::close);
    }

    /** Past the pipeline's handlers, so that TLS does not wait to say goodbye to a client that reads nothing. */
    private void close(Channel channel) {
        closed(channel);
        ChannelHandlerContext first = channel.pipeline().firstContext();
        var unused = first == null ? channel.close() : first.close();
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
        if (nextSweep == null) {
            nextSweep = loop.schedule(this::sweep, nanos, TimeUnit.NANOSECONDS);
        }
    }

    private void sweep() {
        nextSweep = null;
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
