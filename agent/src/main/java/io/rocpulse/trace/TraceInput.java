package io.rocpulse.trace;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;

/**
 * One file of profiler output.
 *
 * @param name how messages name it
 * @param file present only for a file that the user chose, so that SQLite never sees what a workload wrote
 */
public record TraceInput(String name, Opener opener, Optional<Path> file) {
    /** Called once. The reader closes the stream. */
    public interface Opener {
        InputStream open() throws IOException;
    }

    public static TraceInput stream(String name, Opener opener) {
        return new TraceInput(name, opener, Optional.empty());
    }

    public static TraceInput file(Path path) {
        return new TraceInput(path.toString(), () -> Files.newInputStream(path), Optional.of(path));
    }
}
