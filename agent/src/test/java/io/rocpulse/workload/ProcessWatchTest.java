package io.rocpulse.workload;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;

class ProcessWatchTest {
    private static final ProcessList EMPTY = new ProcessList(true, List.of(), Optional.empty());

    private final AtomicLong now = new AtomicLong();

    @Test
    void aScanThatHangsWithdrawsTheLastOne() {
        Semaphore entered = new Semaphore(0);
        Semaphore driver = new Semaphore(1);
        ProcessWatch watch = new ProcessWatch(
                partitions -> {
                    entered.release();
                    driver.acquireUninterruptibly();
                    return EMPTY;
                },
                List::of,
                now::get);
        watch.scan();
        CompletableFuture<ProcessList> hanging = CompletableFuture.supplyAsync(watch::scan);
        entered.acquireUninterruptibly(2);
        assertThat(watch.latest()).isEqualTo(EMPTY);

        now.addAndGet(Duration.ofSeconds(11).toNanos());
        assertThat(watch.latest().trouble().orElseThrow().reason()).isEqualTo("stuck");

        driver.release();
        hanging.join();
        assertThat(watch.latest()).isEqualTo(EMPTY);
    }

    @Test
    void whilePausedTheDriverIsLeftAlone() {
        AtomicInteger scans = new AtomicInteger();
        ProcessWatch watch = new ProcessWatch(
                partitions -> {
                    scans.incrementAndGet();
                    return EMPTY;
                },
                List::of,
                now::get);
        watch.scan();

        assertThat(watch.pause()).isTrue();
        assertThat(watch.scan().listed()).isFalse();
        watch.resume();

        assertThat(scans).hasValue(1);
        assertThat(watch.latest().listed()).as("the scan from before the pause").isFalse();
        assertThat(watch.scan()).isEqualTo(EMPTY);
    }
}
