package io.rocpulse.cli;

import io.rocpulse.settings.Settings;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "run", description = "Run the daemon in the foreground.")
final class RunCommand implements Callable<Integer> {
    private final Map<String, String> environment;

    @Mixin
    private SettingsOptions options = new SettingsOptions();

    @Option(names = "--listen", paramLabel = "HOST:PORT", description = "Serve HTTP here. Default: 127.0.0.1:9494.")
    private Optional<String> listen = Optional.empty();

    @Option(names = "--demo", description = "Simulate an 8-GPU node that runs an LLM job.")
    private boolean demo;

    RunCommand(Map<String, String> environment) {
        this.environment = environment;
    }

    @Override
    public Integer call() throws InterruptedException {
        Settings settings = options.loader(environment, listen).load();
        Daemon daemon = new Daemon(settings, Host.real(environment, demo));
        Runtime.getRuntime().addShutdownHook(new Thread(daemon::close));
        daemon.start();
        new CountDownLatch(1).await();
        return ExitCode.OK;
    }
}
