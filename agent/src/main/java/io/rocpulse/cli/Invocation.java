package io.rocpulse.cli;

import io.rocpulse.cli.arguments.Arguments;
import io.rocpulse.cli.arguments.Option;
import io.rocpulse.cli.arguments.Syntax;
import io.rocpulse.settings.Settings;
import io.rocpulse.settings.SettingsLoader;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** What a command is given. */
record Invocation(Arguments arguments, Map<String, String> environment, PrintWriter out, PrintWriter err) {
    private static final String SYSTEM_FILE = "/etc/rocpulse/rocpulse.conf";
    private static final Option<Path> CONFIG =
            Option.once("--config", "FILE", Path.class, "Settings file. Default: " + SYSTEM_FILE + ".");
    private static final Option<String> SET =
            Option.repeated("--set", "KEY=VALUE", String.class, "Override one setting; may be repeated.");

    /** With the options that every command takes. */
    static Syntax syntax(String command, String description, Option<?>... own) {
        List<Option<?>> options = new ArrayList<>(List.of(CONFIG, SET));
        options.addAll(List.of(own));
        return new Syntax(command, description, List.copyOf(options));
    }

    Settings settings() {
        return loader(Optional.empty()).load();
    }

    SettingsLoader loader(Optional<String> listen) {
        return new SettingsLoader(arguments.get(CONFIG), Path.of(SYSTEM_FILE), environment, arguments.all(SET), listen);
    }
}
