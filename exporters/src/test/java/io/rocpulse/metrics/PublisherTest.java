package io.rocpulse.metrics;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

class PublisherTest {
    private static final Metric POWER = Metric.gauge("power_watts", "Power.", Labels.NONE);
    private static final Collector WORKING = new Scripted(out -> out.add(POWER, Labels.NONE, 5));

    private final AtomicLong nanos = new AtomicLong();

    private record Scripted(Consumer<SnapshotBuilder> script) implements Collector {
        @Override
        public List<Metric> metrics() {
            return List.of(POWER);
        }

        @Override
        public void collect(SnapshotBuilder out) {
            script.accept(out);
        }
    }

    @Test
    void aFailingCollectorSparesTheOthersAndIsCounted() {
        Collector broken = new Scripted(out -> {
            throw new IllegalStateException("broken");
        });
        Publisher publisher = new Publisher(() -> List.of(broken, WORKING), Clock.systemUTC(), nanos::get);

        publisher.publishNow();

        assertThat(seriesOf(publisher, "power_watts")).containsExactly(new Series.Scalar(Labels.NONE, 5));
        assertThat(seriesOf(publisher, "rocpulse_collector_failures_total"))
                .containsExactly(new Series.Scalar(Labels.NONE, 1));
    }

    @Test
    void aStuckPublisherServesNothingRatherThanOldValues() {
        Publisher publisher = new Publisher(() -> List.of(WORKING), Clock.systemUTC(), nanos::get);
        publisher.publishNow();
        assertThat(publisher.alive()).isTrue();

        nanos.addAndGet(Duration.ofSeconds(31).toNanos());

        assertThat(publisher.alive()).isFalse();
        assertThat(publisher.latest().families()).isEmpty();
    }

    private static List<Series> seriesOf(Publisher publisher, String name) {
        return publisher.latest().family(name).orElseThrow().series();
    }
}
