package io.rocpulse.e2e;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Prometheus's own checker. */
public final class Promtool {
    private Promtool() {}

    /** What {@code promtool check metrics} has to say about a scrape: nothing, at best. */
    public static String lint(String scrape, Path folder) throws IOException {
        Path file = Files.writeString(Files.createTempFile(folder, "scrape", ".txt"), scrape);
        Child.Result result = Child.run("sh", "-c", "\"$0\" check metrics < \"$1\"", Components.promtool(), file);
        return result.out() + result.err() + (result.exitCode() == 0 ? "" : "exit code " + result.exitCode());
    }
}
