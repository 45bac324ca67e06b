package io.rocpulse.prometheus;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.rocpulse.metrics.Family;
import io.rocpulse.metrics.Series;
import io.rocpulse.metrics.Snapshot;
import io.rocpulse.metrics.SnapshotBuilder;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

class RuntimeCollectorTest {
    private final AtomicLong nanos = new AtomicLong();
    private final RuntimeCollector collector = new RuntimeCollector(nanos::get);

    @Test
    @EnabledOnOs(OS.LINUX)
    void micrometerSuppliesEveryDeclaredMetricEveryTenSeconds() {
        assertThat(collect().families()).isEmpty();
        collector.startAfter(Duration.ZERO);
        Snapshot first = await().atMost(Duration.ofMinutes(1))
                .until(this::collect, snapshot -> !snapshot.families().isEmpty());

        assertThat(first.families())
                .extracting(Family::metric)
                .containsExactlyInAnyOrderElementsOf(collector.metrics());
        assertThat(valueOf(first, "process_resident_memory_bytes")).isBetween(2e7, 2e9);
        assertThat(collect()).isEqualTo(first);
        await().atMost(Duration.ofMinutes(1)).until(() -> {
            nanos.addAndGet(Duration.ofSeconds(10).toNanos());
            return valueOf(collect(), "process_cpu_seconds_total") > valueOf(first, "process_cpu_seconds_total");
        });
    }

    private Snapshot collect() {
        SnapshotBuilder out = new SnapshotBuilder();
        collector.collect(out);
        assertThat(out.rejected()).isZero();
        return out.build(Instant.EPOCH);
    }

    private static double valueOf(Snapshot snapshot, String name) {
        return ((Series.Scalar) snapshot.family(name).orElseThrow().series().get(0)).value();
    }
}
