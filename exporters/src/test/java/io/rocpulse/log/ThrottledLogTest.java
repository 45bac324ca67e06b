package io.rocpulse.log;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;

class ThrottledLogTest {
    @Test
    void passesOneLinePerPeriodAndCountsTheRest() {
        List<String> lines = new ArrayList<>();
        AtomicLong nanos = new AtomicLong(-5);
        ThrottledLog log = new ThrottledLog(lines::add, Duration.ofNanos(10), nanos::get);

        log.log("first");
        log.log("second");
        nanos.set(4);
        log.log("third");
        nanos.set(5);
        log.log("fourth");

        assertThat(lines).containsExactly("first", "fourth (and 2 more since the last such line)");
    }
}
