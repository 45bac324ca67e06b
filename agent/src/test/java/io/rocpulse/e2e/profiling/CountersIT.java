package io.rocpulse.e2e.profiling;

import static io.rocpulse.e2e.profiling.Bench.SKIPPED;
import static io.rocpulse.e2e.profiling.Bench.WINDOWS;
import static io.rocpulse.e2e.profiling.Bench.assertKernelTruths;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.rocpulse.e2e.Child;
import io.rocpulse.e2e.MetricsStore;
import io.rocpulse.e2e.Prometheus;
import io.rocpulse.e2e.Rocpulse;
import io.rocpulse.e2e.RunningDaemon;
import io.rocpulse.e2e.Scrape;
import io.rocpulse.e2e.StandIn;
import io.rocpulse.e2e.StandIn.Workload;
import io.rocpulse.e2e.VictoriaMetrics;
import io.rocpulse.testing.Project;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

/** The profiles with counters, phases and SPM. */
class CountersIT extends OnBench {
    private static final String CU_ACTIVE = "amdgpu_prof_cu_active_ratio";
    private static final String TRAFFIC = "amdgpu_prof_memory_traffic_bytes_per_second";
    private static final String SKIPPED_GPUS = "rocpulse_profile_skipped_gpus";
    private static final String SPM_DRIVER = "6.19.14.31400000";
    private static final String PROFILES = """
            rocpulse.rocprof {
              allow = [phases, compute, memory, cache, spm, roofline, typo, crowded]
              profiles {
                roofline.counters = [GRBM_GUI_ACTIVE, SQ_INSTS_VALU_MFMA_MOPS_BF16, SQ_WAVES,
                                     TCC_EA0_RDREQ, TCC_BUBBLE, TCC_EA0_WRREQ, TCC_EA0_WRREQ_64B, MfmaUtil]
                typo.counters = [SQ_WAVEZ]
                crowded.counters = [FETCH_SIZE, WRITE_SIZE]
              }
            }
            """;

    @Test
    void eachProfileGivesTheStandInsTruthsThroughPrometheusAndOtlp() throws IOException {
        setDriver(SPM_DRIVER);
        List<String> profiles = List.of("phases", "compute", "memory", "cache", "spm", "roofline");
        for (String profile : profiles) {
            bench.workload(profiles.indexOf(profile), profile);
        }
        Workload spanning = bench.workload(6, "compute");
        bench.addMemory(spanning, 7);
        List<Workload> refused = List.of(
                spanning, bench.workload(6, "typo"), bench.workload(6, "crowded"), bench.workload(7, "kernels"));

        try (VictoriaMetrics otlp = new VictoriaMetrics(bench.newFolder());
                RunningDaemon daemon = bench.rocpulse()
                        .set("rocprof.period", "10m")
                        .set("rocprof.multi-gpu", "trace")
                        .set("otlp.endpoint", otlp.otlpEndpoint())
                        .set("otlp.interval", "1s")
                        .start("--config", settings(PROFILES));
                Prometheus prometheus = Prometheus.scraping(bench.newFolder(), daemon.url())) {
            Scrape scrape = daemon.awaitScrape(
                    now -> assertThat(now.value(WINDOWS, "outcome", "ok")).isEqualTo(profiles.size()));
            for (MetricsStore store : List.of(prometheus, otlp)) {
                store.awaitQuery("{__name__=~'amdgpu_(kernel|prof|phase|copy)_.*'}", CountersIT::assertTruths);
            }

            assertThat(scrape.value(SKIPPED, "reason", "bad_counters")).isEqualTo(2);
            assertThat(scrape.value(SKIPPED, "reason", "multi_gpu")).isEqualTo(1);
            assertThat(scrape.value(SKIPPED, "reason", "not_allowed")).isEqualTo(1);
            assertThat(daemon.log())
                    .contains("gfx942 has no counter SQ_WAVEZ", "one pass holds 4 TCC counters, and these need 5");
            assertThat(refused).allMatch(workload -> workload.calls().isEmpty());
        }
    }

    @Test
    void aProcessKeepsItsOptionsWhenItsProfileIsRedefined() throws IOException {
        setDriver(SPM_DRIVER);
        Workload workload = bench.workload(0, "kernels");
        Rocpulse rocpulse = bench.rocpulse().set("rocprof.window", "200ms").set("rocprof.period", "10m");
        try (RunningDaemon daemon = rocpulse.start()) {
            daemon.awaitScrape(now -> assertKernelTruths(now, 0, 1));
        }

        // rocprofv3's own guard does not cover SPM, and so would let this abort the workload.
        rocpulse.set("rocprof.profiles.kernels.spm", true).set("rocprof.profiles.kernels.counter-set", "spm");
        bench.workload(1, "kernels");
        try (RunningDaemon daemon = rocpulse.start()) {
            daemon.awaitScrape(now -> {
                assertKernelTruths(now, 0, 1);
                assertThat(now.has(CU_ACTIVE, "gpu", 1, "method", "spm")).isTrue();
            });
        }
        assertThat(Bench.outcomes(workload)).containsExactly("ok", "ok");
    }

    @Test
    void spmNamesWhatItLacks() throws IOException {
        setDriver("6.19.14.31300000");
        Workload workload = bench.workload(0, "spm");

        String report = bench.rocpulse()
                .set("rocprof.allow", "spm")
                .set("rocprof.spm-device-mode", true)
                .run("check")
                .out();

        assertThat(report).contains("(spm_driver)", "this one is 6.19.14.31300000", "has no --spm-device-mode");
        assertThat(workload.calls()).isEmpty();
    }

    @Test
    void spmNeedsAGpuThatIsListedForIt() throws IOException {
        setDriver(SPM_DRIVER);
        bench.workload(0, "spm");
        StandIn rocm = StandIn.install(bench.newFolder(), "10.2");
        Path avail = rocm.root().resolve("bin/rocprofv3-avail");
        Path working = Files.copy(avail, avail.resolveSibling("working"));
        Files.writeString(avail, "#!/bin/sh\nexec " + working + " -d 0 info --pmc\n");

        String report = bench.rocpulse(bench.newFolder(), rocm.rocprofv3())
                .set("rocprof.allow", "spm")
                .run("check")
                .out();

        assertThat(report).contains("(spm_gpu)", "does not list SPM for this gfx942");
    }

    @Test
    void anSpmWindowTakenByHandIsTheShortestToo() throws IOException {
        setDriver(SPM_DRIVER);
        Workload workload = bench.workload(0, "spm");

        Child.Result result = bench.rocpulse()
                .run("profile", "--profile=spm", "--pid", workload.process().pid(), "--duration=2s");

        assertThat(result.outOfSuccess()).contains("80.0%");
        assertThat(workload.calls().get(0).get("argv").toString()).contains("\"--attach-duration-msec\",\"1\"");
        assertThat(result.err()).contains("the window was cut to 1 ms");
    }

    @Test
    void deviceModeSamplesWholeGpusAndYieldsToAUsersProfiler() throws IOException {
        setDriver(SPM_DRIVER);
        StandIn next = bench.release("next");
        Path calls = installFakeHsa(next);
        Path tool = next.root().resolve("lib/rocprofiler-sdk/librocprofiler-sdk-tool.so");
        Workload bystander = bench.workload(0, "kernels");
        Workload profiled = bench.workload(2, "kernels", "--profiled", tool.toString());
        Path state = bench.newFolder();

        try (RunningDaemon daemon = bench.rocpulse(state, next.rocprofv3())
                .set("rocprof.enabled", false)
                .set("rocprof.spm-device-mode", true)
                .set("rocprof.period", "10m")
                .start()) {
            daemon.awaitScrape(now -> {
                assertThat(now.select(CU_ACTIVE, "method", "spm_device")).hasSize(7);
                assertThat(now.value(SKIPPED_GPUS, "reason", "gpu_profiled")).isEqualTo(1);
            });
            profiled.process().stop();
            Scrape scrape =
                    daemon.awaitScrape(now -> assertThat(now.select(CU_ACTIVE)).hasSize(8));

            for (int gpu = 0; gpu < 8; gpu++) {
                assertThat(scrape.value(CU_ACTIVE, "gpu", gpu)).isCloseTo(0.8 * 0.6, withinPercentage(5));
            }
            assertThat(scrape.value("amdgpu_prof_spread_ratio", "gpu", 0, "percentile", "p5"))
                    .isZero();
            assertThat(scrape.value("amdgpu_prof_spread_ratio", "gpu", 0, "percentile", "p95"))
                    .isCloseTo(0.8, withinPercentage(5));
        }
        assertThat(Files.readAllLines(calls)).hasSize(16).containsOnly("init", "shut_down");
        assertThat(bystander.calls()).isEmpty();
        assertThat(state.toFile().list()).noneMatch(name -> name.startsWith("spm"));
    }

    @Test
    void deviceModeWithholdsEverythingWithoutThePrivilegeToCountOtherProcesses() throws IOException {
        setDriver(SPM_DRIVER);
        StandIn next = bench.release("next");
        installFakeHsa(next);

        try (RunningDaemon daemon = new Rocpulse(bench.newFolder())
                .wrapped(command -> Bench.before(command, "setpriv", "--bounding-set=-perfmon,-sys_admin"))
                .in(bench.rig())
                .set("rocprof.path", next.rocprofv3())
                .set("rocprof.spm-device-mode", true)
                .start()) {
            Scrape scrape = daemon.awaitScrape(now ->
                    assertThat(now.has(CU_ACTIVE) || now.has(SKIPPED_GPUS)).isTrue());

            assertThat(scrape.has(CU_ACTIVE)).isFalse();
            assertThat(scrape.value(SKIPPED_GPUS, "reason", "spm_privilege")).isEqualTo(8);
            assertThat(daemon.log()).contains("CAP_PERFMON");
        }
    }

    @Test
    void theCountersCommandAsksRocprofv3Avail() throws IOException {
        String listing = bench.rocpulse()
                .run("counters", "--gpu", 3, "--spm", "--category", "cache")
                .outOfSuccess();

        assertThat(listing.lines().map(line -> line.split(" ", 2)[0]))
                .containsExactly("NAME", "TCC_HIT", "TCC_MISS", "TCC_REQ");
    }

    @Test
    void theDemoShowsEveryMetricOfEveryProfile() throws IOException {
        List<String> documented = Pattern.compile("(?m)^\\| `(amdgpu_(?:kernel|top|prof|phase|copy)_\\w+)` \\| gauge")
                .matcher(Files.readString(Project.path("docs/metrics.md")))
                .results()
                .map(row -> row.group(1))
                .toList();

        try (RunningDaemon daemon = new Rocpulse(bench.newFolder()).start("--demo")) {
            Scrape scrape = daemon.awaitScrape(now ->
                    assertThat(now.select("amdgpu_kernel_sample_age_seconds")).hasSize(8));

            assertThat(documented).contains(TRAFFIC).allMatch(scrape::has);
            assertThat(scrape.value(WINDOWS, "outcome", "failed")).isZero();
        }
    }

    private static void assertTruths(Scrape stored) {
        for (int gpu : List.of(0, 1, 2, 3, 5)) {
            assertKernelTruths(stored, gpu, 1);
        }
        assertNear(stored, 0.2, "amdgpu_phase_time_ratio", "phase", "prefill");
        assertNear(stored, 0.7, "amdgpu_phase_time_ratio", "phase", "decode");
        assertNear(stored, 100 * (16 << 20), "amdgpu_copy_bytes_per_second", "direction", "host_to_device");
        assertThat(stored.value("amdgpu_kernel_collective_only_ratio", "gpu", 0))
                .isLessThan(0.001);

        assertNear(stored, 0.8, CU_ACTIVE, "gpu", 1, "method", "pmc");
        assertNear(stored, 0.25, "amdgpu_prof_occupancy_ratio", "gpu", 1);
        assertNear(stored, 0.3, "amdgpu_prof_vector_active_ratio", "gpu", 1);
        assertNear(stored, 0.5, "amdgpu_prof_matrix_active_ratio", "gpu", 1);
        assertNear(stored, 400e12, "amdgpu_prof_matrix_flops_per_second", "gpu", 1, "precision", "bf16");
        assertNear(stored, 400 / 1307.4, "amdgpu_prof_matrix_peak_ratio", "gpu", 1, "precision", "bf16");
        assertNear(stored, 2e12, TRAFFIC, "gpu", 2, "direction", "read");
        assertNear(stored, 1e12, TRAFFIC, "gpu", 2, "direction", "write");
        assertNear(stored, 0.02, "amdgpu_prof_lds_conflict_ratio", "gpu", 2);
        assertNear(stored, 0.75, "amdgpu_prof_l2_hit_ratio", "gpu", 3);
        assertNear(stored, 0.8, CU_ACTIVE, "gpu", 4, "method", "spm");
        assertNear(stored, 0.8, "amdgpu_prof_spread_ratio", "figure", "cu_active", "percentile", "p50");

        assertNear(stored, 400.0 / 3, "amdgpu_prof_arithmetic_intensity", "gpu", 5);
        assertNear(stored, 0.01 * 2.1e9, "amdgpu_prof_counter_per_second", "counter", "SQ_WAVES");
        assertNear(stored, 50, "amdgpu_prof_counter_dispatch_mean", "counter", "MfmaUtil");
    }

    private static void assertNear(Scrape scrape, double truth, String name, Object... labels) {
        assertThat(scrape.value(name, labels)).as(name).isCloseTo(truth, withinPercentage(3));
    }

    private void setDriver(String version) throws IOException {
        Files.writeString(bench.rig().tree().resolve("sys/module/amdgpu/version"), version + "\n");
    }

    private Path settings(String text) throws IOException {
        return Files.writeString(bench.newFolder().resolve("rocpulse.conf"), text);
    }

    /** @return the file in which it notes each call */
    private Path installFakeHsa(StandIn rocm) throws IOException {
        Path calls = bench.newFolder().resolve("calls");
        Path source = Files.writeString(calls.resolveSibling("hsa.c"), """
                #include <stdio.h>
                static int note(const char *call) { FILE *f = fopen("%s", "a"); fputs(call, f); return fclose(f); }
                int hsa_init(void) { return note("init\\n"); }
                int hsa_shut_down(void) { return note("shut_down\\n"); }
                """.formatted(calls));
        Child.run("gcc", "-shared", "-fPIC", "-o", rocm.root().resolve("lib/libhsa-runtime64.so.1"), source)
                .outOfSuccess();
        return calls;
    }
}
