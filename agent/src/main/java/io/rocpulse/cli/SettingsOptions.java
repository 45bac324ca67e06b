package io.rocpulse.cli;

import io.rocpulse.settings.Settings;
import io.rocpulse.settings.SettingsLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import picocli.CommandLine.Option;

/** The options that every command takes. */
final class SettingsOptions {
    private static final String SYSTEM_FILE = "/etc/rocpulse/rocpulse.conf";

    @Option(names = "--config", paramLabel = "FILE", description = "Settings file. Default: " + SYSTEM_FILE + ".")
    private Optional<Path> file = Optional.empty();

    @Option(names = "--set", paramLabel = "KEY=VALUE", description = "Override one setting; may be repeated.")
    private List<String> assignments = new ArrayList<>();

    Settings load(Map<String, String> environment) {
        return loader(environment, Optional.empty()).load();
    }

    SettingsLoader loader(Map<String, String> environment, Optional<String> listen) {
        return new SettingsLoader(file, Path.of(SYSTEM_FILE), environment, assignments, listen);
    }
}
