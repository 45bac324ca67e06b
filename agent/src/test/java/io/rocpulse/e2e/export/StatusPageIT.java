package io.rocpulse.e2e.export;

import static org.assertj.core.api.Assertions.assertThat;

import io.rocpulse.e2e.Browser;
import io.rocpulse.e2e.Child;
import io.rocpulse.e2e.Promtool;
import io.rocpulse.e2e.Rig;
import io.rocpulse.e2e.Rocpulse;
import io.rocpulse.e2e.RunningDaemon;
import io.rocpulse.e2e.StandIn;
import io.rocpulse.testing.Scrape;
import java.awt.Color;
import java.awt.image.BufferedImage;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import javax.imageio.ImageIO;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The page in headless Chromium. */
class StatusPageIT {
    private static final String KERNELS = "amdgpu_top_kernel_time_ratio";

    @TempDir
    Path folder;

    @Test
    void theDemoIsShownAndMarkedInLightAndDark() throws IOException {
        try (RunningDaemon daemon = rocpulse().start("--demo")) {
            daemon.awaitScrape(scrape -> assertThat(scrape.has(KERNELS)).isTrue());

            String page = load(daemon, "--screenshot=" + folder.resolve("light.png"));
            load(daemon, "--screenshot=" + folder.resolve("dark.png"), "--blink-settings=preferredColorScheme=0");

            assertThat(page)
                    .contains(
                            "every reading is simulated",
                            "GPU 7",
                            "training/llama-70b-pretrain-0",
                            "Slurm 4711",
                            ">gemm<")
                    .doesNotContain("NaN", "undefined");
            assertThat(page.split("<canvas", -1)).hasSize(1 + 4);
            assertThat(backgroundOf("light.png").getGreen()).isGreaterThan(200);
            assertThat(backgroundOf("dark.png").getGreen()).isLessThan(50);
            assertThat(daemon.get("/")
                            .headers()
                            .firstValue("Content-Security-Policy")
                            .orElseThrow())
                    .startsWith("default-src 'none'")
                    .doesNotContain("unsafe", "*");
        }
    }

    @Test
    void hostileNamesStayText() throws IOException {
        try (Rig rig = new Rig(folder.resolve("tree"), Rig.Library.V27, "--gpus", "1").follow();
                StandIn.Workload workload = StandIn.Workload.start(
                        rig, folder.resolve("workload"), 0, StandIn.consentTo("kernels"), "--fault", "odd-names");
                RunningDaemon daemon = rocpulse()
                        .in(rig)
                        .set("node-name", "<img src=x onerror=alert(1)>")
                        .set("rocprof.enabled", true)
                        .set(
                                "rocprof.path",
                                StandIn.install(folder.resolve("rocm"), "10.2").rocprofv3())
                        .start()) {
            List<String> names =
                    daemon.awaitScrape(scrape -> assertThat(scrape.has(KERNELS)).isTrue()).select(KERNELS).stream()
                            .map(sample -> sample.label("kernel"))
                            .toList();

            String page = load(daemon);

            assertThat(names).anyMatch(name -> name.contains("<")).anyMatch(name -> name.contains("\""));
            assertThat(names).allSatisfy(name -> assertThat(page).contains(">" + escaped(name) + "</td>"));
            assertThat(page)
                    .contains(">&lt;img src=x onerror=alert(1)&gt;<", "400 W")
                    .doesNotContain("simulated");
            assertThat(Promtool.lint(daemon.get("/metrics").body(), folder)).isEmpty();
        }
    }

    @Test
    void withoutGpusEachSourceSaysWhy() {
        try (Rig rig = new Rig(folder.resolve("tree"), Rig.Library.NONE, "--gpus", "0");
                RunningDaemon daemon = rocpulse().in(rig).start().awaitReady()) {
            List<Scrape.Sample> states = daemon.scrape().select("rocpulse_source_state", "source", "amdsmi");

            assertThat(load(daemon))
                    .contains("<section id=\"no-gpus\" class=\"panel\">")
                    .contains("pill bad\">" + states.get(0).label("reason").replace('_', ' '))
                    .doesNotContain("<canvas");
        }
    }

    private Rocpulse rocpulse() {
        return new Rocpulse(folder.resolve("state"));
    }

    /** The final DOM. A script error, a refused resource or a breach of the policy would show on the console. */
    private String load(RunningDaemon daemon, String... flags) {
        Child.Result result =
                new Browser(folder.resolve("browser")).load(daemon.url() + "/", Duration.ofSeconds(3), flags);
        assertThat(result.err().lines()).noneMatch(line -> line.contains("CONSOLE"));
        assertThat(result.outOfSuccess()).contains(">Live<");
        return result.out();
    }

    private Color backgroundOf(String screenshot) throws IOException {
        BufferedImage image = ImageIO.read(folder.resolve(screenshot).toFile());
        return new Color(image.getRGB(2, 2));
    }

    private static String escaped(String text) {
        return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;");
    }
}
