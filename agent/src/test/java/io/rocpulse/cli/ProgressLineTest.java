package io.rocpulse.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.Iterator;
import java.util.List;
import org.junit.jupiter.api.Test;

class ProgressLineTest {
    @Test
    void progressShowsOnlyInALongReadAndIsWiped() {
        StringWriter terminal = new StringWriter();
        Iterator<Long> nanos = List.of(0L, 100_000_000L, 300_000_000L).iterator();

        try (ProgressLine progress = new ProgressLine(new PrintWriter(terminal), nanos::next)) {
            progress.advanced(1_000_000, 8_000_000);
            progress.advanced(2_000_000, 8_000_000);
        }

        assertThat(terminal).hasToString("\r\u001b[KReading: 2 of 8 MB, 25%\r\u001b[K");
    }
}
