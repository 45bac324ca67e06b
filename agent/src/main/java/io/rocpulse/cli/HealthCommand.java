package io.rocpulse.cli;

import io.rocpulse.control.ControlSocket;
import io.rocpulse.control.Reply;
import io.rocpulse.settings.Settings;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

/** Asks the daemon, which alone knows what is new. A node is not drained merely because its daemon is down. */
@Command(description = "Print each GPU's health. Exits with 1 if one has failed, or there is none.")
final class HealthCommand implements Callable<Integer> {
    static final String NAME = "health";

    /** With the poll that follows, well within the minute that Slurm allows a health check. */
    private static final Duration PATIENCE = Duration.ofSeconds(10);

    private final Map<String, String> environment;

    @Spec
    private CommandSpec command = CommandSpec.create();

    @Mixin
    private SettingsOptions options = new SettingsOptions();

    HealthCommand(Map<String, String> environment) {
        this.environment = environment;
    }

    @Override
    public Integer call() {
        Settings settings = options.load(environment);
        Reply reply = askDaemon(settings).orElseGet(() -> pollOnce(settings));
        command.commandLine().getOut().println(reply.text());
        return reply.ok() ? ExitCode.OK : ExitCode.SOFTWARE;
    }

    private Optional<Reply> askDaemon(Settings settings) {
        String obstacle = "no daemon runs with the state folder " + settings.stateDir();
        try {
            Optional<Reply> reply = ControlSocket.askDaemon(settings.stateDir(), NAME, PATIENCE);
            if (reply.isPresent()) {
                return reply;
            }
        } catch (IOException e) {
            obstacle = "cannot reach the daemon through " + settings.stateDir() + ": " + e.getMessage();
        }
        command.commandLine()
                .getErr()
                .println("rocpulse: " + obstacle + ". Judging by one poll, which cannot show new ECC errors, newly"
                        + " retired pages, sustained throttling or a GPU that has gone.");
        return Optional.empty();
    }

    private Reply pollOnce(Settings settings) {
        try (GpuSubsystem gpus = new GpuSubsystem(settings, Host.real(environment, false), () -> {})) {
            gpus.check();
            return gpus.health();
        }
    }
}
