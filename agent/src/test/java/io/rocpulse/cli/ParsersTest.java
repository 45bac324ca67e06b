package io.rocpulse.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.rocpulse.cli.arguments.Arguments;
import io.rocpulse.cli.arguments.FullParser;
import io.rocpulse.cli.arguments.Option;
import io.rocpulse.cli.arguments.PlainParser;
import io.rocpulse.cli.arguments.Syntax;
import java.io.PrintWriter;
import java.io.Writer;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The plain parser is only a short cut: picocli says what a command line means. */
class ParsersTest {
    private static final List<String> WORDS = List.of(
            "json",
            "Calls",
            "MEMORY",
            "rocpd",
            "7",
            "+7",
            "007",
            "-7",
            "0x7",
            " 7",
            "99999999999",
            "true",
            "false",
            "",
            " ",
            "-",
            "--",
            "-h",
            "-ofile",
            "=",
            "a=b",
            "=a",
            "a,b",
            "a b",
            "\"a\"",
            "@file",
            "${HOME}",
            "run",
            "./a//b/",
            "a\0",
            "_NULL_");

    @ParameterizedTest
    @EnumSource
    void whatThePlainParserAcceptsMeansTheSameToPicocli(Command command) throws FullParser.Mistake {
        Random random = new Random(8);
        int compared = 0;
        for (int tries = 0; tries < 10_000 && compared < 150; tries++) {
            List<String> words = randomLine(command.syntax(), random);
            Optional<Arguments> plain = PlainParser.parse(command.syntax(), words);
            if (plain.isPresent() && !words.isEmpty()) {
                words.add(0, command.syntax().command());
                assertThat(new FullParser(Command.all()).parse(words, new PrintWriter(Writer.nullWriter())))
                        .as("%s", words)
                        .isEqualTo(plain);
                compared++;
            }
        }
        assertThat(compared).isEqualTo(150);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "run",
                "run --demo --listen 0.0.0.0:9494 --set a=1 --set=b=2",
                "health --config /etc/other.conf",
                "analyze --format json one.csv two.csv --top=5 -o out.json"
            })
    void everydayLinesNeedNoPicocli(String line) {
        List<String> words = List.of(line.split(" "));
        Syntax syntax = Command.named(words.get(0)).orElseThrow().syntax();

        assertThat(PlainParser.parse(syntax, words.subList(1, words.size()))).isPresent();
    }

    private static List<String> randomLine(Syntax syntax, Random random) {
        List<String> words = new ArrayList<>();
        for (int parts = random.nextInt(5); parts > 0; parts--) {
            Option<?> option = anyOf(syntax.options(), random);
            String name = option.names().isEmpty() ? anyOf(WORDS, random) : anyOf(option.names(), random);
            String value = anyOf(WORDS, random);
            words.addAll(anyOf(List.of(List.of(name), List.of(name, value), List.of(name + "=" + value)), random));
        }
        return words;
    }

    private static <T> T anyOf(List<T> choices, Random random) {
        return choices.get(random.nextInt(choices.size()));
    }
}
