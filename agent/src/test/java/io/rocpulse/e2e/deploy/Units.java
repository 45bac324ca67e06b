package io.rocpulse.e2e.deploy;

import static java.util.stream.Collectors.toMap;

import io.rocpulse.testing.Project;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;

/** The project's systemd files. */
final class Units {
    static final Path SERVICE = Project.path("systemd/rocpulse.service");
    static final Path ATTACH = Project.path("systemd/attach.conf");

    private Units() {}

    static Map<String, String> attachDropIn() throws IOException {
        return Files.readAllLines(ATTACH).stream()
                .filter(line -> line.matches("\\w+=.*"))
                .map(line -> line.split("=", 2))
                .collect(toMap(pair -> pair[0], pair -> pair[1]));
    }
}
