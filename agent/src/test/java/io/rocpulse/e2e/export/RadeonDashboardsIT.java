package io.rocpulse.e2e.export;

import static org.assertj.core.api.Assertions.assertThat;

import io.rocpulse.e2e.Child;
import io.rocpulse.e2e.Prometheus;
import io.rocpulse.e2e.Rig;
import io.rocpulse.e2e.Rocpulse;
import io.rocpulse.e2e.RunningDaemon;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A consumer card has a smaller table than the demo's GPUs, and no serial number or product name. */
class RadeonDashboardsIT {
    private static final List<String> RADEON = List.of("rx7800xt");

    @TempDir
    Path folder;

    @Test
    void theCorePanelsHaveData() throws IOException {
        Rig rig = new Rig(folder.resolve("tree"), Rig.Library.V27, "--gpus", "1", "--table", "1.5");
        for (String file : List.of("serial_number", "product_name", "product_number", "unique_id")) {
            Files.delete(rig.device(0).resolve(file));
        }
        rig.serveCaptures(RADEON, 0);
        AtomicInteger round = new AtomicInteger();

        try (RunningDaemon daemon =
                        new Rocpulse(folder.resolve("state")).in(rig).start();
                Prometheus prometheus = Prometheus.scraping(folder.resolve("prometheus"), daemon.url())) {
            Child.patiently().untilAsserted(() -> {
                rig.serveCaptures(RADEON, round.incrementAndGet());
                assertData(prometheus, "fleet.json", "GPUs", "Mean utilization", "Power", "VRAM", "Hottest GPUs");
                assertData(
                        prometheus,
                        "node.json",
                        "GPUs",
                        "Health",
                        "Utilization",
                        "VRAM used",
                        "Power",
                        "Temperature",
                        "Shader clock");
            });
            assertThat(prometheus.query("amdgpu_info{serial=''}").samples()).hasSize(1);
        }
    }

    private static void assertData(Prometheus prometheus, String file, String... panels) throws IOException {
        Dashboard dashboard = new Dashboard(file, prometheus);
        dashboard.open();
        for (String panel : panels) {
            dashboard.targetsOf(panel).forEach(dashboard::assertData);
        }
    }
}
