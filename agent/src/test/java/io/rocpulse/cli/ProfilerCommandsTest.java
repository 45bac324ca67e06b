package io.rocpulse.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What {@code counters} and {@code profile} do with no rocprofv3. */
class ProfilerCommandsTest {
    private final StringWriter out = new StringWriter();
    private final StringWriter err = new StringWriter();

    @TempDir
    Path folder;

    @BeforeEach
    void saveListing() throws IOException {
        Files.writeString(folder.resolve("listing"), """
                GPU:0
                Name:gfx942
                Counter_Name:SQ_WAVES
                Description:Waves \u001b[2J started.
                Block:SQ
                Counter_Name:FETCH_SIZE
                Description:Kilobytes that waves read.
                Expression:reduce(TCC_EA0_RDREQ,sum)
                Counter_Name:GRBM_COUNT
                """);
        Files.writeString(folder.resolve("notes"), "no listing");
    }

    @Test
    void countersAreSearchedByNameAndDescription() {
        assertThat(run("counters --from DIR/listing --search WAVES")).isZero();

        assertThat(out).hasToString("""
                NAME        CATEGORY     BLOCK    SPM  DESCRIPTION
                FETCH_SIZE  memory       derived  ?    Kilobytes that waves read.
                SQ_WAVES    occupancy    SQ       ?    Waves \uFFFD[2J started.
                """);
        assertThat(err).hasToString("2 of the 3 counters of GPU 0 (gfx942).\n");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            0 | counters --from DIR/listing --spm                     | does not say which can be streamed
            1 | counters --from DIR/listing --gpu 4                   | has no GPU 4, only [0]
            1 | counters --from DIR/notes                             | has no Counter_Name lines
            1 | counters --from DIR/missing                           | no such file
            1 | counters                                              | which is not a program
            2 | counters --category fast                              | --category
            2 | profile                                               | either a command after --, or --pid
            2 | profile --pid 1 -- true                               | either a command after --, or --pid
            2 | profile --profile cache --counters A -- true          | either --profile or --counters
            2 | profile --profile fast -- true                        | there is no profile 'fast', only cache
            2 | profile --counters A,-d -- true                       | is not the name of a counter
            2 | profile --kernel ( -- true                            | --kernel is not a regular expression
            2 | profile --duration 1s -- true                         | --duration needs --pid
            2 | profile --pid 1 --duration 11m                        | from 1ms to 10m
            2 | profile --pid 1 --att                                 | cannot go with --pid
            2 | profile -o DIR -- true                                | is not empty
            1 | profile -- DIR/missing                                | there is no program
            2 | counters --set rocprof.allow=[kernels,fast]           | names fast, which is none of the profiles
            2 | counters --set rocprof.folders=/tmp/%pid%             | must list absolute paths
            2 | counters --set rocprof.profiles.mine.spm=true         | needs counters or a counter-set
            2 | counters --set rocprof.profiles.mine.counters=[--att] | must list names of counters
            2 | counters --set rocprof.profiles.mine.copys=true       | rocprof.profiles.mine.copies
            """)
    void badInputIsNamed(int exitCode, String line, String message) {
        assertThat(run(line)).isEqualTo(exitCode);
        assertThat(err.toString()).contains(message);
    }

    private int run(String line) {
        return Main.run(
                List.of(line.replace("DIR", folder.toString()).split(" ")),
                Map.of("ROCPULSE_ROCPROF_PATH", folder + "/rocprofv3"),
                new PrintWriter(out),
                new PrintWriter(err));
    }
}
