package io.rocpulse.http;

import io.rocpulse.metrics.Collector;
import io.rocpulse.metrics.Labels;
import io.rocpulse.metrics.Metric;
import io.rocpulse.metrics.SnapshotBuilder;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** What the server answered, and whom it dropped. Thread-safe. */
public final class HttpCounters implements Collector {
    private static final Metric REQUESTS = Metric.counter(
            "rocpulse_http_requests_total", "HTTP requests answered, by status code.", Labels.of("code"));
    private static final Metric DROPPED = Metric.counter(
            "rocpulse_http_clients_dropped_total",
            "Connections that the server closed: idle for too long, to make room for more connections, for leaving"
                    + " answers unread, or for a failed tls handshake.",
            Labels.of("reason"));

    enum Drop {
        IDLE,
        CONNECTIONS,
        UNREAD,
        TLS
    }

    private final Map<Integer, Long> requests = new ConcurrentHashMap<>(Map.of(200, 0L));
    private final Map<Drop, Long> drops = new ConcurrentHashMap<>();

    void answered(int status) {
        requests.merge(status, 1L, Long::sum);
    }

    void dropped(Drop reason) {
        drops.merge(reason, 1L, Long::sum);
    }

    @Override
    public List<Metric> metrics() {
        return List.of(REQUESTS, DROPPED);
    }

    @Override
    public void collect(SnapshotBuilder out) {
        requests.forEach((status, count) -> out.add(REQUESTS, Labels.of(status.toString()), count.doubleValue()));
        for (Drop reason : Drop.values()) {
            out.add(
                    DROPPED,
                    Labels.of(reason.name().toLowerCase(Locale.ROOT)),
                    drops.getOrDefault(reason, 0L).doubleValue());
        }
    }
}
