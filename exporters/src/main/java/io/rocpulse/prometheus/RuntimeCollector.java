package io.rocpulse.prometheus;

import io.rocpulse.metrics.Collector;
import io.rocpulse.metrics.Family;
import io.rocpulse.metrics.Labels;
import io.rocpulse.metrics.Metric;
import io.rocpulse.metrics.Series;
import io.rocpulse.metrics.SnapshotBuilder;
import java.time.Duration;
import java.util.List;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** What the daemon's own process costs. */
public final class RuntimeCollector implements Collector {
    private static final Duration READ_EVERY = Duration.ofSeconds(10);
    private static final Labels POOL = Labels.of("area", "id");
    private static final List<Metric> METRICS = List.of(
            Metric.counter(
                    "process_cpu_seconds_total",
                    "CPU time of the daemon's own process, without the worker and rocprofv3. Like the other process"
                            + " and JVM metrics, it is read every 10 s.",
                    Labels.NONE),
            Metric.gauge("process_resident_memory_bytes", "Resident memory of the daemon's own process.", Labels.NONE),
            Metric.gauge("process_open_fds", "Files and sockets that the daemon has open.", Labels.NONE),
            Metric.gauge("process_start_time_seconds", "When the daemon started, since the Unix epoch.", Labels.NONE),
            Metric.gauge("jvm_memory_used_bytes", "Memory in use in each of the JVM's pools.", POOL),
            Metric.gauge("jvm_memory_max_bytes", "The limit of each JVM memory pool that has one.", POOL),
            Metric.gauge("jvm_buffer_memory_used_bytes", "Memory in direct and mapped buffers.", Labels.of("id")),
            Metric.gauge("jvm_threads_live_threads", "Live Java threads.", Labels.NONE),
            Metric.counter("jvm_gc_time_seconds_total", "Time spent collecting garbage.", Labels.of("gc")));

    private final LongSupplier nanoClock;
    private volatile @Nullable RuntimeMeters meters;
    private List<Family> latest = List.of();
    private long readAt;

    public RuntimeCollector(LongSupplier nanoClock) {
        this.nanoClock = nanoClock;
    }

    /** Returns at once. Until the delay has passed, Micrometer's classes stay unloaded and there are no series. */
    public void startAfter(Duration delay) {
        Thread loader = new Thread(() -> load(delay), "micrometer");
        loader.setDaemon(true);
        loader.start();
    }

    @Override
    public List<Metric> metrics() {
        return METRICS;
    }

    @Override
    public void collect(SnapshotBuilder out) {
        RuntimeMeters started = meters;
        long now = nanoClock.getAsLong();
        if (started != null && (latest.isEmpty() || now - readAt >= READ_EVERY.toNanos())) {
            latest = started.read(METRICS);
            readAt = now;
        }
        for (Family family : latest) {
            for (Series series : family.series()) {
                out.add(family.metric(), series.labels(), ((Series.Scalar) series).value());
            }
        }
    }

    private void load(Duration delay) {
        try {
            Thread.sleep(delay.toMillis());
            meters = new RuntimeMeters();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
