package io.rocpulse.e2e.daemon;

import static org.assertj.core.api.Assertions.assertThat;

import io.rocpulse.e2e.Child;
import io.rocpulse.e2e.Rocpulse;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CommandLineIT {
    @TempDir
    Path folder;

    @Test
    void theDistributionRunsFromAnyFolderAndThroughALink() throws IOException {
        Path moved = folder.resolve("some where");
        Child.run("cp", "-r", Rocpulse.LAUNCHER.getParent().getParent(), moved).outOfSuccess();
        Path link = Files.createSymbolicLink(folder.resolve("link"), moved.resolve("bin/rocpulse"));

        assertThat(Child.run(link, "--version").outOfSuccess()).matches("rocpulse \\d+\\.\\d+\\.\\d+\\S*\n");
    }

    @Test
    void analyzeStartsWithASmallHeapLimit() {
        Rocpulse small = new Rocpulse(folder).env("ROCPULSE_JAVA_OPTS", "-Xmx64m");

        assertThat(small.run("analyze", "--help").outOfSuccess()).startsWith("Usage: rocpulse analyze");
    }

    @Test
    void badSettingsGiveOneLineAndExitCode2() throws IOException {
        Path file = Files.writeString(folder.resolve("bad.conf"), "rocpulse {\n  poll.intervl = 2s\n}\n");

        assertThat(new Rocpulse(folder).run("run", "--config", file))
                .isEqualTo(new Child.Result(
                        2, "", "rocpulse: " + file + ":2: unknown key poll.intervl; the nearest is poll.interval\n"));
    }

    @Test
    void badUsageGivesExitCode2() {
        Child.Result result = new Rocpulse(folder).run("chek");

        assertThat(result.exitCode()).isEqualTo(2);
        assertThat(result.out()).isEmpty();
        assertThat(result.err()).contains("rocpulse check");
    }

    @Test
    void aBusyPortGivesOneLineAndExitCode1() throws IOException {
        try (ServerSocket taken = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            Child.Result result =
                    new Rocpulse(folder).run("run", "--demo", "--listen", "127.0.0.1:" + taken.getLocalPort());

            assertThat(result.exitCode()).isEqualTo(1);
            assertThat(result.err()).hasLineCount(1).contains(":" + taken.getLocalPort());
        }
    }

    @Test
    void pauseWithNoDaemonFailsAndSaysWhereItLooked() {
        Child.Result result = new Rocpulse(folder).run("pause");

        assertThat(result.exitCode()).isEqualTo(1);
        assertThat(result.err()).contains("no daemon runs with the state folder " + folder);
    }
}
