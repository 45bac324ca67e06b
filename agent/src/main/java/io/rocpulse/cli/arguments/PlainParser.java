package io.rocpulse.cli.arguments;

import io.rocpulse.cli.arguments.Option.Form;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Reads a command line that is correct and plainly spelt, since picocli is slow to start.
 * It explains nothing: whatever it declines goes to the {@link FullParser}.
 */
public final class PlainParser {
    private final Syntax syntax;
    private final Map<String, List<Object>> values = new HashMap<>();

    private PlainParser(Syntax syntax) {
        this.syntax = syntax;
    }

    /** @param words those after the command's name */
    public static Optional<Arguments> parse(Syntax syntax, List<String> words) {
        PlainParser parser = new PlainParser(syntax);
        for (Iterator<String> rest = words.iterator(); rest.hasNext(); ) {
            if (!parser.take(rest)) {
                return Optional.empty();
            }
        }
        Option<?> operands = parser.operands();
        return operands == null || parser.values.containsKey(operands.key())
                ? Optional.of(new Arguments(syntax.command(), parser.values))
                : Optional.empty();
    }

    private boolean take(Iterator<String> words) {
        String word = words.next();
        if (!word.startsWith("-")) {
            Option<?> operands = operands();
            return operands != null && add(operands, convert(word, operands.type()));
        }
        int equals = word.indexOf('=');
        Option<?> option = named(equals < 0 ? word : word.substring(0, equals));
        if (option == null || option.form() == Form.COMMA_SEPARATED) {
            return false;
        }
        if (option.form() == Form.FLAG) {
            return equals < 0 && add(option, true);
        }
        String text = equals >= 0 ? word.substring(equals + 1) : words.hasNext() ? words.next() : "";
        return add(option, convert(text, option.type()));
    }

    private boolean add(Option<?> option, @Nullable Object value) {
        boolean once = option.form() == Form.FLAG || option.form() == Form.ONCE;
        if (value == null || (once && values.containsKey(option.key()))) {
            return false;
        }
        values.computeIfAbsent(option.key(), key -> new ArrayList<>()).add(value);
        return true;
    }

    private @Nullable Option<?> named(String name) {
        for (Option<?> option : syntax.options()) {
            if (option.names().contains(name)) {
                return option;
            }
        }
        return null;
    }

    private @Nullable Option<?> operands() {
        for (Option<?> option : syntax.options()) {
            if (option.form() == Form.OPERANDS) {
                return option;
            }
        }
        return null;
    }

    private static @Nullable Object convert(String text, Class<?> type) {
        if (text.isEmpty() || text.startsWith("-")) {
            return null;
        }
        if (type.isEnum()) {
            for (Object constant : type.getEnumConstants()) {
                if (((Enum<?>) constant).name().equalsIgnoreCase(text)) {
                    return constant;
                }
            }
            return null;
        }
        try {
            return type == Path.class ? Path.of(text) : type == Integer.class ? Integer.valueOf(text) : text;
        } catch (IllegalArgumentException notOfThatType) {
            return null;
        }
    }
}
