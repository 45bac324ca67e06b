package io.rocpulse.e2e.daemon;

import static org.assertj.core.api.Assertions.assertThat;

import io.rocpulse.e2e.Child;
import io.rocpulse.e2e.Components;
import io.rocpulse.testing.Project;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Test;

class SoakIT {
    @Test
    void theShortSoakPasses() {
        try (Child soak = Child.start(
                Child.words(Project.path("bench/soak"), "--short"),
                Map.of("COMPONENTS_DIR", Components.path("").toString()))) {
            Child.patiently()
                    .atMost(Duration.ofMinutes(6))
                    .until(() -> !soak.handle().isAlive());

            assertThat(soak.awaitExit().outOfSuccess()).contains("Passed");
        }
    }
}
