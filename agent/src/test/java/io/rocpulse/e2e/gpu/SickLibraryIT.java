package io.rocpulse.e2e.gpu;

import static org.assertj.core.api.Assertions.assertThat;

import io.rocpulse.e2e.Child;
import io.rocpulse.e2e.Rig.Library;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;

/** The real library 27, with one function made to misbehave. */
class SickLibraryIT extends GpuRig {
    @Test
    void aHangInInitIsReportedAndDoesNotHoldUpAStop() throws IOException {
        rig(Library.V27, "--gpus 2");
        Path library = libraryWith("amdsmi_status_t amdsmi_init(uint64_t flags) { for (;;) pause(); }");
        start(rocpulse().set("amdsmi.library", library));

        awaitSeries("rocpulse_source_state", "source", "amdsmi", "reason", "init_hung");
        awaitUp(2, "sysfs");
        List<ProcessHandle> workers = daemon.process().handle().children().toList();

        assertThat(daemon.process().stop().err()).contains("amdsmi_init has not returned");
        assertThat(workers).isNotEmpty().noneMatch(ProcessHandle::isAlive);
    }

    @Test
    void manySlowGpusAreAllFreshAtOnce() throws IOException {
        rig(Library.V27, "--gpus 15").follow();
        Path library = libraryWith("""
                amdsmi_status_t amdsmi_get_gpu_metrics_info(amdsmi_processor_handle gpu, amdsmi_gpu_metrics_t *table) {
                    usleep(600000);
                    return REAL(amdsmi_get_gpu_metrics_info)(gpu, table);
                }
                """);

        start(rocpulse().set("amdsmi.library", library));

        assertThat(awaitUp(15, "amdsmi").sum("amdgpu_health_state")).isZero();
    }

    @Test
    void aLibraryThatCrashesIsLeftOut() throws IOException {
        rig(Library.V27, "--gpus 2");
        Path library = libraryWith("""
                amdsmi_status_t amdsmi_get_gpu_metrics_info(amdsmi_processor_handle gpu, amdsmi_gpu_metrics_t *table) {
                    fputs("assertion failed\\n", stderr);
                    abort();
                }
                """);
        start(rocpulse().set("amdsmi.library", library));

        awaitSeries("rocpulse_source_state", "source", "amdsmi", "reason", "crashed");

        awaitUp(2, "sysfs");
        assertThat(daemon.log()).contains("assertion failed");
    }

    @Test
    void aBusyLockIsWaitedOutAndAStopLetsTheRunningCallFinish() throws IOException {
        rig(Library.V27, "--gpus 1").follow();
        Path busy = Files.createFile(folder.resolve("busy"));
        Path inCall = folder.resolve("in-call");
        Path library = libraryWith("""
                amdsmi_status_t amdsmi_init(uint64_t flags) {
                    return access("%s", F_OK) == 0 ? AMDSMI_STATUS_BUSY : REAL(amdsmi_init)(flags);
                }
                amdsmi_status_t amdsmi_get_gpu_metrics_info(amdsmi_processor_handle gpu, amdsmi_gpu_metrics_t *table) {
                    fclose(fopen("%s", "w"));
                    usleep(300000);
                    unlink("%2$s");
                    return REAL(amdsmi_get_gpu_metrics_info)(gpu, table);
                }
                """.formatted(busy, inCall));
        start(rocpulse().set("amdsmi.library", library));
        awaitSeries("rocpulse_source_state", "source", "amdsmi", "reason", "init_failed");
        awaitUp(1, "sysfs");

        Files.delete(busy);
        awaitUp(1, "amdsmi");
        Child.patiently().until(() -> Files.exists(inCall));

        assertThat(daemon.process().stop().err()).contains("status 30 (busy");
        assertThat(inCall).doesNotExist();
    }

    @Test
    void scrapesCauseNoCallsAndCallsNeverOverlap() throws IOException, InterruptedException, ExecutionException {
        rig(Library.V27, "--gpus 1").follow();
        Path calls = folder.resolve("calls");
        Path library = libraryWith("""
                amdsmi_status_t amdsmi_get_gpu_metrics_info(amdsmi_processor_handle gpu, amdsmi_gpu_metrics_t *table) {
                    static _Atomic int running;
                    FILE *log = fopen("%s", "a");
                    fprintf(log, "%%d\\n", ++running);
                    fclose(log);
                    amdsmi_status_t status = REAL(amdsmi_get_gpu_metrics_info)(gpu, table);
                    running--;
                    return status;
                }
                """.formatted(calls));
        start(rocpulse().set("amdsmi.library", library));
        awaitUp(1, "amdsmi");

        ExecutorService clients = Executors.newFixedThreadPool(20);
        Callable<Integer> scrape = () -> daemon.get("/metrics").statusCode();
        for (Future<Integer> status : clients.invokeAll(Collections.nCopies(200, scrape))) {
            assertThat(status.get()).isEqualTo(200);
        }
        clients.shutdown();
        rocpulse().run("pause").outOfSuccess();

        // The pause may have cut the last poll short.
        int polls = (int) daemon.scrape().value("rocpulse_polls_total");
        assertThat(Files.readAllLines(calls)).containsOnly("1").hasSizeLessThanOrEqualTo(polls + 1);
    }
}
